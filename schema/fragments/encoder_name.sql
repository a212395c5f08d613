-- {encoder_name}: what a row of stages is called.
first_kernel || '..' || last_kernel || '/' || dispatches
