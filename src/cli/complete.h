/* What the shells' completion scripts ask, as `tsdb __complete WORD...`. The last word is the one being typed. */
#ifndef TSDB_CLI_COMPLETE_H
#define TSDB_CLI_COMPLETE_H

#include "base/buffer.h"

/* Adds the candidates that start with the last word, one a line. None means that the shell should offer files. */
void add_completions(Buffer *out, int count, char **words);

#endif
