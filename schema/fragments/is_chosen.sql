-- {is_chosen(metric; name)}: whether that row of sample_metrics has that name, or for NULL is the default.
coalesce({metric}.name = {name}, {metric}.is_default)
