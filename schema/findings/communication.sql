{saving(:layer; 'Collectives that nothing hides cost up to $3 ($4)';
    'See first that no rank comes late to $1, and then overlap it with compute, or send less in fewer buckets.';
    iif(EXISTS (SELECT 1 FROM collectives WHERE layer_id = :layer), 'collective_summary', 'critical_path'))}
    AND rule = 'communication'
