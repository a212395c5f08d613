-- contents: 'bottlenecks', 'What should I change, over all the ranks and repeats of a run?', 0
CREATE VIEW run_findings (
    -- As findings, for the mean of a run's layers.
    run, -- The run.
    place, -- As in findings.
    rule, -- As in findings.
    subject, -- As in findings.
    saving_ns, -- As in findings.
    percent, -- As in findings.
    advice, -- As in findings.
    evidence, -- As in findings.
    message, -- As in findings.
    per -- As in findings.
) AS
{findings({run_remedies(:run; NULL)})};
