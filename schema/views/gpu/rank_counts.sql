-- contents: 'ranks', 'Are all of a job''s ranks present?', 0
CREATE VIEW rank_counts (
    -- How much of its job a layer's repeat holds.
    layer, layer_id,
    ranks_present, -- How many ranks the repeat has in the session.
    world_size -- How many the job had, if the trace says.
) AS
SELECT l.name, l.id,
    (SELECT max(1, count(DISTINCT peer.rank)) FROM layers peer WHERE peer.run = l.run AND peer.repeat = l.repeat),
    json_extract(l.metadata, '$.distributedInfo.world_size')
FROM layers l;
