{saving(:layer;
    printf('The CPU waits for the GPU in $1%s%s, and the GPU then runs dry, which costs up to $3 ($4)', iif(detail IS NULL, '', ' at $2'),
        iif(variant IS NULL, '', ' and elsewhere'));
    CASE
        WHEN subject IN ('aten::to', 'aten::_to_copy', 'aten::copy_') THEN 'Copy with non_blocking=True and pinned memory, or keep the data on the GPU.'
        WHEN subject GLOB 'aten::*' THEN 'Keep the result of $1 on the GPU, or read it less often.'
        WHEN subject GLOB '*Memcpy*' THEN 'Unless the CPU needs the data at once, copy pinned memory on another stream, and wait later.'
        ELSE 'Unless the CPU needs the result at once, queue the next work first, and wait later.'
    END; 'sync_points')}
    AND rule = 'sync'
