-- {stack_text(stack_id)}: its functions from the root, joined by semicolons, with _[i] after each that was inlined.
coalesce((
    SELECT group_concat(path, ';') FROM (
        SELECT coalesce((
            SELECT group_concat(replace(symbol, ';', ':') || iif(is_outermost, ';', '_[i];'), '')
                || replace(f.name, ';', ':') || '_[i]'
            FROM (
                SELECT c.symbol, c.depth = (
                    SELECT max(depth) FROM inlined_callers WHERE layer_id = f.layer_id AND frame_id = f.id) AS is_outermost
                FROM inlined_callers c WHERE c.layer_id = f.layer_id AND c.frame_id = f.id ORDER BY c.depth DESC)),
            replace(f.name, ';', ':')) AS path
        FROM stacks s CROSS JOIN json_each(s.frame_ids) item CROSS JOIN frames f ON f.id = item.value
        WHERE s.id = {stack_id} AND item.key >= s.opening
        ORDER BY item.key DESC)), '<no stack>')
