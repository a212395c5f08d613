{saving(:layer; printf('Copies with pageable memory%s cost up to $3 ($4)', iif(detail IS NULL, '', ', chiefly in $2,'));
    'Pin that memory and copy without blocking, so that the copies overlap other work.'; 'copy_summary')}
    AND rule = 'pageable_copy'
