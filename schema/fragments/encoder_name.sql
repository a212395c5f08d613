-- {encoder_name(stage)}: what that row of stages is called.
{stage}.first_kernel || '..' || {stage}.last_kernel || '/' || {stage}.dispatches
