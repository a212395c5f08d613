-- contents: 'bottlenecks', 'What bounds the capture, and what is most worth fixing?', 0
CREATE VIEW verdict (
    -- One finding on the critical path: what bounds the layer, then the three names most worth fixing.
    -- Warm-up, what follows the last step, and unrecorded time are left out.
    layer, layer_id,
    place, -- 0 for what bounds it, then 1 to 3.
    bound, -- At place 0: compute-, communication-, memory-copy-, CPU-, input- or launch-bound; mixed if none holds 60%.
    category, -- As in critical_path. At place 0, the largest.
    name, -- As in critical_path; NULL at place 0.
    duration_ns, -- Its time on the path, in ns.
    percent, -- That as a share of what is left of the path.
    evidence, -- The view that shows more.
    message -- The same as a sentence.
) AS
SELECT * FROM (
    {verdict(SELECT category, name, duration_ns FROM path_totals WHERE layer_id = :layer AND aside IS NULL)});
