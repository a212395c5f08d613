-- Nothing can be derived from the summary ?1, but its totals must agree with each other. Each row is a rule that they break.
SELECT rule FROM (
    SELECT 'op_kernel_map adds up to the GPU time of ops' AS rule,
        (SELECT total(m.gpu_time_ns) FROM ops o JOIN op_kernel_map m ON m.op_id = o.id WHERE o.layer_id = ?1) AS one,
        (SELECT total(gpu_time_ns) FROM ops WHERE layer_id = ?1) AS other
    UNION ALL SELECT 'op_variants counts every call of an op',
        (SELECT total(calls) FROM op_variants WHERE layer_id = ?1), (SELECT total(calls) FROM ops WHERE layer_id = ?1)
    UNION ALL SELECT 'call_groups has the time of every launch and interval that is work',
        (SELECT total(total_ns) FROM call_groups WHERE layer_id = ?1 AND kind IN ('kernel', 'interval')),
        (SELECT total(self_ns - idle_ns) FROM name_totals WHERE layer_id = ?1)
    UNION ALL SELECT 'step_totals has the steps that calls were made in',
        EXISTS (SELECT 1 FROM step_totals WHERE layer_id = ?1), EXISTS (SELECT 1 FROM call_groups WHERE layer_id = ?1 AND step_calls)
    UNION ALL SELECT 'step_totals has the launches of steps',
        (SELECT total(launches) FROM step_totals WHERE layer_id = ?1),
        (SELECT total(step_calls) FROM call_groups WHERE layer_id = ?1 AND kind = 'kernel')
    UNION ALL SELECT 'collectives has every kernel that communicates',
        (SELECT count(*) FROM collectives WHERE layer_id = ?1),
        (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity = 'communication')
    UNION ALL SELECT name || ' counts every launch', launches, (SELECT total(count) FROM name_totals WHERE layer_id = ?1 AND activity > '')
    FROM (
        SELECT 'device_totals' AS name, total(launches) AS launches FROM device_totals WHERE layer_id = ?1 AND part = 'all'
        UNION ALL SELECT 'kernel_totals', total(launches) FROM kernel_totals WHERE layer_id = ?1
        UNION ALL SELECT 'attribution_totals', total(launches) FROM attribution_totals WHERE layer_id = ?1))
-- Sums past 2^53 are rounded, and stored totals stop at 2^63.
WHERE abs(one - other) > iif(abs(one) < 9e15, 0, 1e-9 * abs(one)) AND min(one, other) < 9.2e18
