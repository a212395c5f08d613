-- Time on the path that lies in no op and in none of the user's Python functions.
{saving(:layer; iif(variant IS 'unnamed', 'Time on the CPU that no span covers costs up to $3 ($4)', '$1 costs up to $3 ($4) on the CPU, outside any op or call');
    iif(variant IS NULL, 'Make it cheaper, or run it less.',
        'To see which code that is, record Python frames (with_stack=True), or put ranges around its parts.'); 'critical_path')}
    AND rule = 'span'
