-- contents: 'bottlenecks', 'What should I change, and what would it save?', 1
CREATE VIEW findings (
    -- One thing worth changing. No two claim the same time.
    layer, layer_id,
    place, -- From 1, the largest saving first.
    rule, -- The rule that found it, such as sync or function.
    subject, -- The op, function or other name that it is about.
    saving_ns, -- The most that the change could save, in ns; NULL if the capture weighs something other than time.
    percent, -- That as a share of a step, or else of what the message names. Never under 2.
    advice, -- What to do, in one sentence.
    evidence, -- The view that shows more.
    message, -- All of it in words.
    per -- step, if the saving is of each one.
) AS
{findings(SELECT * FROM _remedies WHERE layer_id = :layer AND is_default)};
