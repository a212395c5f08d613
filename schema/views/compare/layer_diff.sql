-- contents: 'comparing', 'What changed between two layers?', 0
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
{cost_diff(SELECT kind, name, unit, count, total, layer_id = :new_layer AS is_new
        FROM costs WHERE layer_id IN (:base_layer, :new_layer))};
