-- {is_chosen(metric)}: whether the row m of sample_metrics has that name, or for NULL is the default.
coalesce(m.name = {metric}, m.is_default)
