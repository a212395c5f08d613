-- {summary_remark(what)}: a report's sentence on what it cannot show of a summary.
SELECT coalesce(source_path, source) AS source, 'layers' AS evidence,
    printf('This layer is a summary, and %s need single events. Its source was %s.', {what},
        iif(source = '-', 'standard input', coalesce(source_path, source))) AS message
FROM layers
WHERE name = :layer
