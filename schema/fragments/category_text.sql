-- {category_text(category)}: a category of the critical path, for a sentence.
CASE {category}
    WHEN 'compute' THEN 'GPU compute' WHEN 'communication' THEN 'communication' WHEN 'memory' THEN 'memory copies'
    WHEN 'host' THEN 'time on the CPU' WHEN 'input' THEN 'waiting for input' ELSE 'gaps before launches'
END
