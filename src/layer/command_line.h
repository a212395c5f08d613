/* Reduces a command line that a capture records to its program and script. */
#ifndef TSDB_LAYER_COMMAND_LINE_H
#define TSDB_LAYER_COMMAND_LINE_H

#include "base/buffer.h"
#include "base/memory.h"

typedef VECTOR(Text) Words;

/* How much a text must look like a command to be taken for one. */
typedef enum {
    SURELY_COMMAND,
    LIKELY_COMMAND,   /* It names a process: an option, a script, a path or an assignment will do. */
    UNLIKELY_COMMAND, /* It is any name: it needs an option, and a script or a path. */
} CommandOdds;

/* Leaves the program, any wrapper such as env before it, and its script, `-m module` or `-c`.
 * Returns false, with `words` as they were, if there is nothing to drop or they are no command. */
bool drop_argument_words(Words *words, CommandOdds odds);

/* The same for one line. Adds what is left to `out`, or nothing if it returns false. */
bool add_without_arguments(Buffer *out, Text line, CommandOdds odds);

/* Where the command starts in py-spy's `process 12:"python a.py"`, or NOT_FOUND. */
size_t find_process_command(Text text);
bool is_process_frame(Text frame);

/* Folded stacks are cut at each semicolon, a command's too. Of `pieces`, from the root, how many make the first frame.
 */
Index count_frame_pieces(const Text *pieces, Index count);

#endif
