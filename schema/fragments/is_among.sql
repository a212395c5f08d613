-- {is_among(pid; processes)}: whether it is in that JSON array. NULL stands for all.
({processes} IS NULL OR {pid} IN (SELECT listed.value FROM json_each({processes}) listed))
