-- Where the costs of layer ?1 lie; with ?2, only those of steps.
SELECT iif(kind = 'lent', 'op_cpu', kind),
    {stable_name(name)},
    replace({stable_name(place)}, 'nn.Module: ', ''),
    is_backward, iif(?2, step_total_ns, total_ns), kind = 'lent'
FROM _place_totals
WHERE layer_id = ?1 AND (step_total_ns OR NOT ?2)
