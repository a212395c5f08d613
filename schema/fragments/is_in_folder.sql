-- {is_in_folder(layer; folder)}: whether that row of layers came from the folder itself, whose path ends with a slash.
(substr({layer}.source_path, 1, length({folder})) = {folder} AND NOT instr(substr({layer}.source_path, length({folder}) + 1), '/'))
