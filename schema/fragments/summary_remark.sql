-- {summary_remark(layer; is_shared; what)}: a report's sentence on what it cannot show of a summary.
SELECT source, 'layers' AS evidence,
    printf('This layer is a summary, and %s need single events. Its source was %s.', {what},
        iif(source = '-', 'standard input', source)) AS message
FROM (
    SELECT {shown_path(path; {is_shared})} AS source
    FROM (SELECT coalesce(source_path, source) AS path FROM layers WHERE name = {layer}))
