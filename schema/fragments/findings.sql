-- {findings(remedies)}: the columns of the view findings, for a SELECT of those of _remedies.
SELECT place, rule, subject, iif(unit = 'ns', CAST(amount AS INTEGER), NULL) AS saving_ns, percent,
    replace(replace(replace(advice, '$2', char(1)), '$1', name), char(1), other) AS advice, evidence,
    place || '. ' || replace(replace(replace(sentences, '$2', char(1)), '$1', name), char(1), other) AS message, per
FROM (
    SELECT *, row_number() OVER (ORDER BY unit <> 'ns', iif(unit = 'ns', amount, percent) DESC, rule, subject) AS place,
        coalesce({short_name(subject)}, '') AS name,
        coalesce({short_name(detail)}, '') AS other,
        replace(replace(claim, '$3', {amount_text(amount; unit)} || coalesce(' a ' || per, '')), '$4', printf('%.0f%%', percent))
        || coalesce('; then the limit is ' || CASE next_limit
            WHEN 'host' THEN 'the CPU' WHEN 'compute' THEN 'the GPU' WHEN 'memory' THEN 'copying' WHEN 'launch_gap' THEN 'launching' ELSE next_limit
        END, '') || '. ' || advice AS sentences
    FROM (SELECT *, min(100, 100.0 * amount / whole) AS percent FROM ({remedies}))
    WHERE percent >= 2)
