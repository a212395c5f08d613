-- {newly_covered(group; counts)}: what this span adds to the union of its group's spans that count.
-- In start order, that is the part which lies past every span before it, so the union is the sum of these.
iif({counts}, max(0, end_ns - max(start_ns, coalesce(
    {reach({group}; {counts})},
    start_ns))), 0)
