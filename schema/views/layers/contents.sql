-- contents: 'layers', 'Which table or view answers my question?', 0
CREATE VIEW contents (
    -- One public table or view, and what it is for.
    name, -- The table or view. In the sqlite3 shell, `.schema NAME` describes its columns.
    topic, -- What it is about. Those under storage are easier to read through a view.
    question, -- The question that it answers.
    start_here -- 1 for the dozen to start with.
) AS
-- Tables are listed by hand. Each view's row comes from the first line of its file.
WITH listed (name, topic, question, start_here) AS (VALUES
    ('layers', 'layers', 'Which captures are in this session?', 1),
    ('import_notes', 'layers', 'What did an import skip or repair?', 0),
    ('tags', 'layers', 'Which commit or machine is a layer from?', 0),
    ('tracks', 'threads', 'Which threads and streams are there?', 0),
    ('intervals', 'events', 'Which span lies inside which?', 0),
    ('steps', 'events', 'Which spans are profiler steps?', 0),
    ('instants', 'events', 'Which instant events are there?', 0),
    ('counters', 'events', 'When was each counter read?', 0),
    ('flows', 'events', 'Which arrows link spans?', 0),
    ('launches', 'kernels', 'When did each kernel, copy or memset run, and on what grid?', 0),
    ('ops', 'ops', 'What did each op cost, in microseconds?', 0),
    ('op_kernel_map', 'ops', 'Which kernels does each op launch?', 0),
    ('collectives', 'ranks', 'When did each collective run, and with what size?', 0),
    ('frames', 'stacks', 'Which function, file and line is a stack frame?', 0),
    ('inlined_callers', 'stacks', 'Into which functions was a stack frame inlined?', 0),
    ('stacks', 'stacks', 'Which distinct stacks are there?', 0),
    ('samples', 'stacks', 'When was each sample taken, and on which thread?', 0),
    ('app_events', 'frames', 'Which frames, markers and snapshots did a program write to ETW?', 0),
    ('snapshot_values', 'frames', 'What did each snapshot''s counters read?', 0),
    ('command_buffers', 'metal', 'Which command buffers does a Metal log have?', 0),
    ('stages', 'metal', 'When did each encoder run?', 0),
    ('stalls', 'stalls', 'When was each stall, and on which shard?', 0),
    ('stall_reports', 'stalls', 'Which stack did each report of a stall show?', 0),
    ('added_peaks', 'ops', 'Where do I put the peaks of my own GPU?', 0),
    ('argument_sets', 'storage', 'Where do the *_details views find arguments?', 0),
    ('interval_ranges', 'storage', 'Which interval ids belong to a track?', 0),
    ('kept_rows', 'storage', 'Where does a summary keep the rows of views that read events?', 0),
    ('texts', 'storage', 'Which text does an id in call_groups or op_variants stand for?', 0),
    ('name_totals', 'storage', 'What is stored for costs?', 0),
    ('modules', 'storage', 'What is stored for module_summary?', 0),
    ('code_totals', 'storage', 'What is stored for module_class_summary and python_frame_summary?', 0),
    ('op_variants', 'storage', 'What is stored for op_rates?', 0),
    ('call_groups', 'storage', 'What is stored for call_costs?', 0),
    ('path_totals', 'storage', 'What is stored for critical_path?', 0),
    ('launch_gaps', 'storage', 'What is stored for gpu_gaps?', 0),
    ('gap_totals', 'storage', 'What is stored for gap_summary?', 0),
    ('wait_totals', 'storage', 'What is stored for sync_points?', 0),
    ('track_totals', 'storage', 'What is stored for covered_time?', 0),
    ('device_totals', 'storage', 'What is stored for gpu_summary?', 0),
    ('stream_totals', 'storage', 'What is stored for stream_idle?', 0),
    ('step_totals', 'storage', 'What is stored for step_summary?', 0),
    ('kernel_totals', 'storage', 'What is stored for kernel_summary?', 0),
    ('attribution_totals', 'storage', 'What is stored for attribution_summary?', 0),
    ('sample_totals', 'storage', 'What is stored for thread_symbols?', 0),
    ('sample_metrics', 'storage', 'What is stored for metrics?', 0),
    ('sample_weights', 'storage', 'What is stored for symbol_summary?', 0),
    :views)
SELECT * FROM listed ORDER BY start_here DESC, topic, name;
