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
    (2, 'stalls', NULL, '["*"]', 'which reports make up a stall, and the names of its frames'),
    (3, NULL, NULL, '["path:*", "headline:step time"]', 'steps, the critical path, typical costs and the operations of packed attention'),
    (3, 'chrome', 'profile_samples', '["symbol:*", "function:*", "headline:*"]', 'the samples and clocks of JavaScript profiles'),
    (3, 'chrome', 'end_before_begin', '["*"]', 'spans whose end is written before their begin'),
    (3, 'chrome', 'devices', '["headline:GPU *", "path:*"]', 'which devices and streams are one'),
    (3, 'chrome', 'sums', '["interval:Total *", "thread:*", "headline:*"]', 'the sums at the end of clang''s traces'),
    (3, 'v8', 'profile_samples', '["*"]', 'the samples of JavaScript profiles'),
    (3, 'perf', 'header', '["*"]', 'the fields of a sample'),
    (3, 'perf', 'events', '["*"]', 'which events are one metric'),
    (3, 'perf', 'switches', '["wait:*"]', 'time off the CPU'),
    (3, 'pprof', 'units', '["*"]', 'the units of metrics'),
    (3, 'pprof', 'offsets', '["symbol:*", "function:*"]', 'the names of unresolved addresses'),
    (3, 'folded', 'fractions', '["*"]', 'weights that are fractions'),
    (3, 'nsys', 'markers', '["symbol:*", "function:*"]', 'the marks of stacks that were cut'),
    (3, 'stalls', 'new_year', '["*"]', 'stalls across New Year'),
    (3, 'xctrace', 'demangled', '["symbol:*", "function:*"]', 'the names of Rust functions');
