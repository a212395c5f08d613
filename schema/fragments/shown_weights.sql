-- {shown_weights}: what a report's stacks weigh in the default metric.
{metric_weights({layer_id}; m.is_default
    AND t.pid = :pid
)}
