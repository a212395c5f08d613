/* A capture as UTF-8 text, in blocks or in lines, read once from front to back.
 * A failure looks like the end of the input and is kept in `error`, for the importer to ask about afterwards. */
#ifndef TSDB_BASE_INPUT_H
#define TSDB_BASE_INPUT_H

#include <iconv.h>

#include "base/source.h"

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
    size_t position, last_line_start;
    size_t newline_free; /* There is no "\n" from `position` up to here. */
} Input;

/* "-" is standard input. Close the input even when this fails. */
bool input_open(Input *input, const char *path, ReadObserver observer, Error *error);
void input_close(Input *input);

/* What comes next, without consuming it: at least `length` bytes unless the input ends first. */
Text input_peek(Input *input, size_t length);
void input_skip(Input *input, size_t length);

/* Moves `length` bytes to the end of `out`, or fewer at the end of the input, and returns how many. */
size_t input_read(Input *input, Buffer *out, size_t length);

/* The next line without its LF, CRLF or CR, valid until the next call. False at the end. */
bool input_line(Input *input, Text *line);

/* Makes the next input_line return the same line again. */
void input_unread_line(Input *input);

#endif
