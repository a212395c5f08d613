-- What layer ?1 has to be narrowed by: 2 for its events, 1 for a summary of samples alone, and 0 for any other summary.
SELECT CASE
    WHEN NOT l.is_summary THEN 2
    ELSE EXISTS (SELECT 1 FROM sample_metrics WHERE layer_id = ?1) AND NOT instr(l.traits, 'stalls')
        AND NOT EXISTS (SELECT 1 FROM name_totals WHERE layer_id = ?1)
        AND NOT EXISTS (SELECT 1 FROM kernel_totals WHERE layer_id = ?1)
END
FROM layers l WHERE l.id = ?1
