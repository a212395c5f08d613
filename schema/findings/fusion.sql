{saving(:layer; printf('Runs of elementwise kernels and copies, chiefly %s$1, cost up to $3 ($4)', iif(variant IS NULL, '', 'in '));
    printf('Fuse them with torch.compile, which could spare %,d launches%s.', count, iif(per IS NULL, '', ' a step')); 'kernel_class_summary')}
    AND rule = 'fusion'
