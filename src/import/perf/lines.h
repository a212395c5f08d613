/* The shapes of the lines that `perf script` prints. */
#ifndef TSDB_IMPORT_PERF_LINES_H
#define TSDB_IMPORT_PERF_LINES_H

#include "import/format.h"

/* COMM [PID/]TID [[CPU]] TIME: [PERIOD] EVENT: [REST]. What is not there is empty. */
typedef struct {
    Text comm, ids, cpu, time, period, event, rest;
} Opening;

/* ADDRESS SYMBOL[+0xOFFSET] (MODULE). What is unknown is NO_TEXT. */
typedef struct {
    uint64_t address;
    Text symbol, module;
    bool is_whole; /* It ends in parentheses. */
    bool is_inlined;
} FrameLine;

/* What -F +srcline puts under a frame. */
typedef struct {
    Text file;
    uint32_t line;
    bool is_inlined;
} SourceLine;

typedef enum { LINE_OTHER, LINE_BLANK, LINE_COMMENT, LINE_SIDE_RECORD, LINE_OPENING } LineKind;

/* Zero-initialise it. A recorded command can run over several lines of the header. */
typedef struct {
    bool in_header;
} LineState;

LineKind classify_line(LineState *state, Text line, Opening *opening);
bool parse_frame_line(Text line, FrameLine *frame);
bool parse_source_line(Text line, SourceLine *source);

Certainty perf_recognizes(Input *input);

/* Whether the text has frames as perf prints them, whatever its other fields. */
bool has_perf_frames(Text head);

#define USE_PERF_SCRIPT "`perf script -F +pid -i perf.data | tsdb import -`"

#endif
