-- What one sample of layer ?1 weighs in the metric ?3, if that is known. Samples are those of the default metric.
SELECT iif(m.unit = 'samples', 1, 1.0 * m.total / (
    SELECT sum(n.samples - {idle_samples(n; t)}) FROM sample_totals n CROSS JOIN tracks t ON t.id = n.track_id WHERE n.layer_id = ?1))
FROM metrics m
WHERE m.layer_id = ?1 AND m.metric = ?3 AND (m.unit = 'samples' OR m.is_default AND m.unit <> 'bytes')
