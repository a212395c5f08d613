-- {chosen_weights(layer_id; name)}: {metric_weights} of the metric with that name, or for NULL of the default.
{metric_weights({layer_id}; m; {is_chosen(m; {name})})}
