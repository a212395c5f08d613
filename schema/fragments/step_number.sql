-- {step_number(interval_id)}: the N of that ProfilerStep#N, or NULL.
(SELECT CAST(substr(marked.name, length('ProfilerStep#') + 1) AS INTEGER) FROM intervals marked WHERE marked.id = {interval_id})
