-- {percentile(amount; per_mille)}: over {ranked} rows, the nearest-rank percentile.
min({amount}) FILTER (WHERE 1000 * position >= {per_mille} * size)
