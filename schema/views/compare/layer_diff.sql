CREATE VIEW layer_diff (
    -- One kind and name, for an ordered pair of different layers. Filter on both layers.
    base_layer, -- The layer to compare against.
    new_layer, -- The layer to judge.
    kind, -- As in costs.
    name, -- As in costs.
    unit, -- ns or samples.
    base_count, -- Its count in the base layer; 0 if it is not there.
    new_count, -- Its count in the new layer, likewise.
    base_total, -- Its cost in the base layer, likewise.
    new_total, -- Its cost in the new layer, likewise.
    delta, -- new_total less base_total.
    ratio, -- new_total over base_total; NULL if that is 0.
    presence -- both, added or removed.
) AS
SELECT kind, name, unit, base_count, new_count, base_total, new_total, new_total - base_total, 1.0 * new_total / base_total, presence
FROM (
    SELECT kind, name, unit,
        sum(count * NOT is_new) AS base_count, sum(count * is_new) AS new_count,
        sum(total * NOT is_new) AS base_total, sum(total * is_new) AS new_total,
        CASE WHEN min(is_new) THEN 'added' WHEN max(is_new) THEN 'both' ELSE 'removed' END AS presence
    FROM (
        SELECT kind, name, unit, count, total, layer_id = :new_layer AS is_new
        FROM costs WHERE layer_id IN (:base_layer, :new_layer))
    GROUP BY kind, name);
