-- Of the profiles and traces among the layers whose ids are the JSON array ?1: the least and the most seconds, whether
-- all have steps, whether those differ in number, and the fewest. A command that ran to its end is no window.
SELECT iif(count(n.seconds) = count(*), min(n.seconds), NULL), max(n.seconds), count(n.steps) = count(*), min(n.steps) < max(n.steps), min(n.steps)
FROM json_each(?1) listed CROSS JOIN layer_contents has ON has.layer_id = listed.value
CROSS JOIN layer_lengths n ON n.layer_id = listed.value
WHERE (has.trace OR has.samples) AND (has.steps OR NOT has.recorded)
