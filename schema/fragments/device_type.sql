-- {device_type(number)}: what PyTorch's number for a type of device stands for.
CASE {number} WHEN 0 THEN 'cpu' WHEN 1 THEN 'cuda' WHEN 6 THEN 'hip' ELSE CAST({number} AS TEXT) END
