/* Reading the words of a command line. */
#ifndef TSDB_CLI_OPTIONS_H
#define TSDB_CLI_OPTIONS_H

#include "cli/command.h"

Call empty_call(void);

/* Fills in `call`, and *command once its name has been seen. The caller frees call->operands. */
bool parse_words(int count, char **words, const Command **command, Call *call, Error *error);

/* The option that `word` names, as "--name", "--name=value", "-x" or "-xvalue". `command` may be NULL. */
const Option *find_option(const Command *command, const char *word);

/* For an option of VALUE_CHOICE. */
bool is_choice(const Option *option, const char *value);

#endif
