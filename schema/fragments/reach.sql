-- {reach(group; counts)}: over rows with start_ns and end_ns, the latest end among the earlier ones that count.
max(end_ns) FILTER (WHERE {counts}) OVER (
    PARTITION BY {group} ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
