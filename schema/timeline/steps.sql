-- What the steps of layer ?1 are called on its timeline.
SELECT step, 'step ' || step || coalesce(' (' || iif(max(is_warm_up), 'warm-up', min(phase)) || ')', '')
FROM step_summary WHERE layer_id = ?1
GROUP BY step
