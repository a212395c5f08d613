-- The GPU waits for a CPU that issues many small launches.
{saving(:layer;
    printf('The GPU waits while the CPU issues %,d launches%s, which costs up to $3 ($4)%s', count, iif(per IS NULL, '', ' a step'),
        iif(variant IS NULL, '', ', some of it the cost of recording Python frames'));
    'Replay them as one graph, as CUDA graphs do, fuse them with torch.compile, or give each more work with a larger batch.'; 'gap_summary')}
    AND rule = 'launch_overhead'
