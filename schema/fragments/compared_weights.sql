-- {compared_weights}: what layer ?1's stacks weigh in the metric ?3, or else in its default.
{metric_weights(?1; {is_chosen(?3)})}
