/* A capture as bytes or as UTF-8 text, in blocks or in lines, read once from front to back.
 * A failure looks like the end of the input and is kept in `error`, for the importer to ask about afterwards. */
#ifndef TSDB_BASE_INPUT_H
#define TSDB_BASE_INPUT_H

#include <iconv.h>

#include "base/source.h"
#include "base/spool.h"

/* The limits on every format. */
enum { MAX_DEPTH = 256, MAX_TOKEN_BYTES = 32 << 20 };
#define TOO_DEEP "nested deeper than the limit of 256 levels"
#define TOO_LONG "longer than the limit of 32 MiB"

typedef struct {
    Error error;
    int64_t line;         /* The number of the line last returned. */
    bool line_is_unended; /* The input ended without ending that line, so it may be cut off. */

    Source *source;
    bool ended, converts;
    iconv_t converter;
    Buffer encoded; /* Not yet converted. */
    Buffer text;
    size_t position;
    bool holds;
    Spool held;
    size_t newline_free; /* There is no "\n" from `position` up to here. */
} Input;

/* "-" is standard input. Close the input even when this fails. */
bool input_open_bytes(Input *input, const char *path, ReadObserver observer, Error *error);

/* Before anything is consumed: from now on gives UTF-8, from whatever the byte-order mark names. */
bool input_decode_text(Input *input, Error *error);

/* Both of those. */
bool input_open(Input *input, const char *path, ReadObserver observer, Error *error);
void input_close(Input *input);

/* What comes next, without consuming it: at least `length` bytes unless the input ends first. */
Text input_peek(Input *input, size_t length);
void input_skip(Input *input, size_t length);

/* Moves `length` bytes to the end of `out`, or fewer at the end of the input, and returns how many. */
size_t input_read(Input *input, Buffer *out, size_t length);

/* The next line without its LF, CRLF or CR, valid until the next call. False at the end. */
bool input_line(Input *input, Text *line);

/* For a look at the first lines: the one that starts at *offset in what comes next, which then moves past it.
 * False at the end, and after MAX_TOKEN_BYTES. */
bool input_peek_line(Input *input, size_t *offset, Text *line);

/* What is consumed between these two calls is then given again, from line 1. A pipe is not rewound for that. */
void input_hold(Input *input);
void input_replay(Input *input);

#endif
