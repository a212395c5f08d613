/* The shapes of the lines that `perf script` prints. */
#ifndef TSDB_IMPORT_PERF_LINES_H
#define TSDB_IMPORT_PERF_LINES_H

#include "import/format.h"
#include "import/perf/opening.h"

/* ADDRESS SYMBOL[+0xOFFSET] (MODULE). What is unknown is NO_TEXT. */
typedef struct {
    uint64_t address;
    Text symbol, module;
    bool is_whole; /* It ends in parentheses. */
    bool is_inlined;
    bool has_module_offset; /* From -F +dsoff. */
} FrameLine;

/* What -F +srcline puts under a frame. */
typedef struct {
    Text file;
    uint32_t line;
    bool is_inlined;
    bool has_other_fields;
} SourceLine;

/* What follows the event on an opening line. */
typedef struct {
    Text frame;            /* Empty if there is none. */
    bool has_other_fields; /* A tracepoint's arguments do not count. */
    bool is_unusual;       /* Taking all of it for a frame, or for none, would be wrong. */
} Rest;

typedef enum { LINE_OTHER, LINE_BLANK, LINE_COMMENT, LINE_SIDE_RECORD, LINE_METRIC, LINE_OPENING } LineKind;

/* Zero-initialise it. A recorded command can run over several lines of the header. */
typedef struct {
    bool in_header;
} LineState;

LineKind classify_line(LineState *state, Text line, Opening *opening);
bool parse_frame_line(Text line, FrameLine *frame);
bool parse_source_line(Text line, SourceLine *source);
Rest parse_rest(const Opening *opening);

/* Whether this line under a sample has fields that could pass for a frame or its source. */
bool is_field_line(Text line);

Certainty perf_recognizes(Input *input);

/* Whether the text has frames or samples as perf prints them, whatever their fields. */
bool has_perf_frames(Text head);

/* With +pid alone, perf leaves out the stacks of tracepoints. */
#define USE_PERF_SCRIPT "`perf script -F +pid,+ip,+sym,+dso -i perf.data | tsdb import -`"

#endif
