-- {shown_weights}: what a report's stacks weigh in its metric.
{metric_weights({layer_id}; {is_chosen(:metric)})}
