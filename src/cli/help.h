/* --help, written from the command tables. The manual page is made from it. */
#ifndef TSDB_CLI_HELP_H
#define TSDB_CLI_HELP_H

#include "cli/command.h"

/* The overview if `command` is NULL. */
void add_help(Buffer *out, const Command *command);

#endif
