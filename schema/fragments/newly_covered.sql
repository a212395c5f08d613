-- {newly_covered(span; group; counts)}: what that row, from start_ns to end_ns, adds to the union of the spans of its group
-- for which `counts` is true. That is the part which lies past every earlier span, so the union is the sum of these.
iif({counts}, max(0, {span}.end_ns - max({span}.start_ns, coalesce(
    max({span}.end_ns) FILTER (WHERE {counts}) OVER (
        PARTITION BY {group} ORDER BY {span}.start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
    {span}.start_ns))), 0)
