CREATE VIEW _stable_names (
    -- One name of intervals or launches, and what costs calls it.
    layer, layer_id, name, stable_name
) AS
SELECT l.name, l.id, n.name,
    {stable_name(n.name)}
FROM layers l CROSS JOIN name_totals n ON n.layer_id = l.id;
