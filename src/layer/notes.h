/* Everything that an import can skip or repair. The codes are public: they appear in import_notes. */
#ifndef TSDB_LAYER_NOTES_H
#define TSDB_LAYER_NOTES_H

#include "base/buffer.h"

// clang-format off
#define NOTE_KINDS(X) \
    X(DAMAGE_SKIPPED, "damage_skipped", "damaged records were left out") \
    X(INPUT_LOST, "input_lost", "the end of the input was lost, or failed its checksum") \
    X(INVALID_TEXT, "invalid_text", "bytes that are not UTF-8 text were replaced") \
    X(OTHER_PROCESS, "other_process", "rows of other processes were not stored") \
    X(BACKSLASHES, "backslashes", "strings with unescaped backslashes were read literally") \
    X(CONTROL_BYTES, "control_bytes", "strings with raw control bytes were repaired") \
    X(NON_FINITE, "non_finite_number", "bare inf or nan values were stored as text") \
    X(LARGE_KEY, "large_key", "top-level keys too large for layers.metadata were not stored") \
    X(NO_PHASE, "no_phase", "entries with no \"ph\" were skipped") \
    X(OTHER_PHASE, "other_phase", "events of phases that tsdb does not store were skipped") \
    X(NO_TIME, "no_time", "records with no start or no duration were skipped") \
    X(UNCLOSED_SPAN, "unclosed_span", "spans with no end were ended with the span around them, or else with the capture") \
    X(NEGATIVE_LENGTH, "negative_length", "spans that end before they start were given no length") \
    X(END_BEFORE_BEGIN, "end_before_begin", "spans whose end is written before their begin, at the same time, were given no length") \
    X(SHARED_DEVICE, "shared_device", "launches of several pids have a GPU of the same number, as in a merged file, so each pid was given a device of its own") \
    X(UNTIMED_PROFILE, "untimed_profile", "samples of a profile with no timeDeltas are counted, but have no time") \
    X(LOST_TIME, "lost_time", "spans at time 0, hours before all others, had lost their times and were skipped") \
    X(FALSE_END, "false_end", "launches that outlast later ones on their stream were cut at the next start") \
    X(ZERO_CORRELATION, "zero_correlation", "launches with correlation 0 were taken to have none") \
    X(UNPAIRED_DEVICE, "unpaired_device", "the file merges processes that share ids, and these launches, whose process is unknown, have no call") \
    X(NO_LAUNCHES, "no_launches", "spans on devices are of a kind that tsdb does not take for GPU work, so no GPU time counts them") \
    X(WHOLE_GRAPHS, "whole_graphs", "CUDA graphs count as one kernel a replay; nsys profile --cuda-graph-trace=node shows their kernels") \
    X(NO_CALLS, "no_calls", "launches have no op, since no calls were traced; record with --hip-trace --marker-trace") \
    X(UNMATCHED_END, "unmatched_end", "ends with no begin were skipped") \
    X(LOST_LAUNCH_TIME, "lost_launch_time", "launches that lost their times have a NULL start") \
    X(OTHER_TABLE, "other_table", "rows of tables that hold neither intervals nor samples were skipped") \
    X(SEVERAL_RUNS, "several_runs", "tables of other runs share the first one's clock; export each run by itself") \
    X(OTHER_EVENT, "other_event", "events of kinds that tsdb does not store were skipped") \
    X(EVENTS_LOST, "events_lost", "the recorder lost events, so totals are lower bounds") \
    X(NOT_A_TOTAL, "not_a_total", "snapshot fields that are not numbers were skipped") \
    X(UNMATCHED_STACK, "unmatched_stack", "stacks that belong to no sample or report were skipped") \
    X(RATE_LIMITED, "rate_limited", "reports were suppressed by the rate limit, so totals are lower bounds") \
    X(RATE_LIMIT_UNKNOWN, "rate_limit_unknown", "rate-limit lines have no usable count, so totals are lower bounds") \
    X(NO_FRAMES, "no_frames", "stall reports have no frames, and count under <no stack>") \
    X(UNREAD_FRAMES, "unread_frames", "backtraces have text that is no frame, and the frames after it were skipped") \
    X(UNREADABLE_REPORT, "unreadable_report", "stall reports that stop before their length were skipped") \
    X(UNREAD_LINES, "unread_lines", "lines that fit no rule of the format were skipped") \
    X(UNREAD_FIELDS, "unread_fields", "samples have fields that tsdb does not store") \
    X(SECOND_PROFILER, "second_profiler", "samples of a second profiler on the same thread were left out, so that no time counts twice") \
    X(SCALED_WEIGHTS, "scaled_weights", "weights are fractions, so all were multiplied to keep their shares") \
    X(ROUNDED_WEIGHTS, "rounded_weights", "samples have weights that are fractions, which were rounded") \
    X(CUT_STACKS, "cut_stacks", "stacks were cut short by the profiler, and lack their outer callers") \
    X(UNREAD_TABLES, "unread_tables", "rows of tables that tsdb does not read were skipped") \
    X(SIDE_RECORDS, "side_records", "PERF_RECORD_ lines are no samples, and were skipped") \
    X(LABELS_IGNORED, "labels_ignored", "records have labels, which were not stored") \
    X(FRAMES_KEPT, "drop_frames_ignored", "the profile asks for some frames to be dropped, but all were kept") \
    X(OTHER_FIELD, "other_field", "fields that tsdb does not know were skipped") \
    X(UNDEFINED_NODE, "undefined_node", "nodes are referred to but not defined, so their stacks are missing or lack their roots") \
    X(ORPHAN_CHUNK, "orphan_chunk", "ProfileChunk events with no Profile were skipped") \
    X(RECOUNTED, "recounted", "rows were changed or deleted by hand, and the totals were counted again from what is left") \
    X(WRONG_EXECUTABLE, "wrong_executable", "warning: the executable may not be the one that wrote the log")

typedef enum {
#define AS_ENUM(kind, code, description) NOTE_##kind,
    NOTE_KINDS(AS_ENUM)
#undef AS_ENUM
    NOTE_KIND_COUNT
} NoteKind;
// clang-format on

/* Where in the input something is. With no unit, nowhere in particular. */
typedef struct {
    const char *unit;
    int64_t number;
} Place;

#define AT_LINE(number) ((Place){"line", number})
#define AT_BYTE(number) ((Place){"byte", number})

typedef struct {
    int64_t count;
    Place first;
    char detail[320]; /* About the first one; may be empty. */
} Note;

typedef struct {
    Note kinds[NOTE_KIND_COUNT];
} Notes;

/* Counts `count` more of a kind. The first call's place and detail are the ones kept. */
void notes_add(Notes *notes, NoteKind kind, int64_t count, Place place, Text detail);

/* The reverse of note_code and note_message, for a layer that is loaded. */
void restore_note(Notes *notes, Text code, int64_t count, Text message);

const char *note_code(NoteKind kind);

/* Replaces `message` with the note's description, place and detail. */
void note_message(const Notes *notes, NoteKind kind, Buffer *message);

#endif
