{saving(:layer; printf('$1%s still runs after warm-up, and costs up to $3 ($4)', iif(detail IS NULL, '', ' in $2'));
    'Reuse the memory: keep sizes the same from step to step, and do not empty the allocator''s cache.'; 'critical_path')}
    AND rule = 'allocation'
