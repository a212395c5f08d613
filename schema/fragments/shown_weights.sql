-- {shown_weights(layer; metric)}: {chosen_weights} for a report, which knows its layer by name.
{chosen_weights({layer_id({layer})}; {metric})}
