-- {median(amount)}: over {ranked} rows, the mean of the two middle values.
avg({amount}) FILTER (WHERE 2 * position BETWEEN size AND size + 2)
