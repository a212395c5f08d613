-- {all_gpu_time(layer_id)}: a table of one row, whose `value` is the lengths of all the layer's launches summed, in ns.
-- Unlike a subquery, json_each may refer to an earlier table of its join, and so runs once for each layer.
json_each((SELECT quote(total(total_ns)) FROM name_totals WHERE layer_id = {layer_id} AND activity > ''))
