-- {text_of(id)}: that row of texts, or NULL.
(SELECT stored.content FROM texts stored WHERE stored.id = {id})
