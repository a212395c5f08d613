-- Time on the path that lies in no op and in none of the user's Python functions.
{saving(:layer; iif(variant IS 'unnamed', 'Time on the CPU that no span covers costs up to $3 ($4)', '$1 costs up to $3 ($4) on the CPU, outside any op or call');
    iif(variant IS NULL, 'Make it cheaper, or run it less.',
        'To see what that is, put ranges around its parts, or in PyTorch record with with_stack=True.'); 'critical_path')}
    AND rule = 'span'
