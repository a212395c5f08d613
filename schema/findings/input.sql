{saving(:layer; 'Waiting for the DataLoader costs up to $3 ($4)';
    iif(variant IS NULL, 'Its workers do not keep up: add more, raise prefetch_factor, or make each sample cheaper to load.',
        'Give it workers with num_workers, so that batches load while a step runs.'); 'critical_path')}
    AND rule = 'input'
