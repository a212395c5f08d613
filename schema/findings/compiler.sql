SELECT t.kind, t.name, NULL, t.total_ns, 'ns', l.end_ns - l.start_ns, NULL, NULL, 1, NULL,
    CASE t.kind WHEN 'header' THEN 'Including' WHEN 'template' THEN 'Instantiating' ELSE 'Optimising' END || ' $1 takes $3 ($4 of the compilation)',
    CASE t.kind
        WHEN 'header' THEN 'Include it only where it is needed, or precompile it.'
        WHEN 'template' THEN 'Instantiate it once, in a file of its own, and declare it extern template elsewhere.'
        ELSE 'Split that function, or have less inlined into it.'
    END, 'interval_details'
FROM layers l CROSS JOIN _compile_totals t ON t.layer_id = l.id WHERE l.id = :layer
