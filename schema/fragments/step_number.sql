-- {step_number(layer_id; interval_id)}: the number of the step with that span, or NULL.
(SELECT marked.step FROM _step_spans marked WHERE marked.layer_id = {layer_id} AND marked.interval_id = {interval_id})
