CREATE VIEW _revisions (
    -- One change in how captures are read or summed up, by which two imports of one capture can differ.
    version, -- The first version that has it.
    format, -- The reader that changed; NULL for the rules of derive/.
    rule, -- What the reader calls it in layers.reader_rules; NULL if it may touch any capture.
    costs, -- JSON array of GLOB patterns: the KIND:NAME of each cost that it can change.
    cause -- The same in words.
) AS
VALUES
    (2, 'chrome', NULL, '["op_gpu:*", "path:*", "module:*", "frame:*"]', 'which op a launch belongs to'),
    (2, 'chrome', 'producer', '["*"]', 'which events are GPU work'),
    (2, 'chrome', 'mended_times', '["*"]', 'spans with missing or impossible times'),
    (2, 'chrome', 'profiles', '["symbol:*", "function:*", "headline:*"]', 'JavaScript profiles'),
    (2, 'xctrace', NULL, '["*"]', 'the names of intervals and frames, and blocked samples'),
    (2, 'etw', NULL, '["symbol:*", "function:*"]', 'stacks that come in parts'),
    (2, 'stalls', NULL, '["*"]', 'which reports make up a stall, and the names of its frames');
