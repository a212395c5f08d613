-- {compared_weights}: what layer ?1's stacks weigh in the metric ?4, or else in its default.
{metric_weights(?1; {is_chosen(?4)} AND {is_among(t.pid; ?2)})}
