-- {all_gpu_time(layer_id)}: a table of one row, with the lengths of all the layer's launches summed as all_gpu_ns.
(SELECT total(total_ns) AS all_gpu_ns FROM name_totals WHERE layer_id = {layer_id} AND activity > '')
