-- {saving(layer; claim; advice; evidence)}: a rule's SELECT of that layer's rows of _savings, open for more conditions.
SELECT rule, subject, detail, saving_ns, 'ns', whole_ns, per, NULL, 1, next_limit,
    {claim},
    {advice},
    {evidence}
FROM _savings WHERE layer_id = {layer}
