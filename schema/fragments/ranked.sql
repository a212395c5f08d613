-- {ranked(group; amount)}: the columns position and size, for {median} and {percentile}.
row_number() OVER (PARTITION BY {group} ORDER BY {amount}
    ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS position,
count(*) OVER (PARTITION BY {group} ORDER BY {amount}
    ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS size
