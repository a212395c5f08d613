-- {leaf_name(stack_id)}: the innermost function of that stack.
coalesce((
    SELECT leaf.name FROM stacks stack CROSS JOIN frames leaf ON leaf.id = stack.leaf_frame_id WHERE stack.id = {stack_id}),
    '<no stack>')
