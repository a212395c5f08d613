CREATE VIEW _remedies (
    -- What one rule of schema/findings/ has to say. In the two sentences, $1 stands for the subject, $2 for the detail,
    -- $3 for the amount and $4 for its share.
    layer, layer_id,
    rule, subject, detail,
    amount, unit, whole, per, -- The most that it could save, and out of how much.
    metric, is_default, -- Which metric of the stacks it is about, if any.
    next_limit, claim, advice, evidence
) AS
-- Where one kind of evidence would repeat another, the better one is used.
WITH source (kind) AS MATERIALIZED (
    SELECT CASE
        WHEN path THEN 'path'
        WHEN EXISTS (SELECT 1 FROM _compile_totals WHERE layer_id = :layer) THEN 'compiler'
        WHEN EXISTS (SELECT 1 FROM name_totals WHERE layer_id = :layer AND category = 'critical path component') THEN 'build'
        WHEN stalls THEN 'stalls' WHEN samples THEN 'samples' WHEN stages THEN 'stages' WHEN gpu_lanes THEN 'gpu_lanes'
        WHEN NOT moments THEN 'spans'
    END
    FROM layer_contents WHERE layer_id = :layer)
:rules;
