/* What -o may not be, and what its extension suggests. */
#ifndef TSDB_CLI_OUTPUT_PATH_H
#define TSDB_CLI_OUTPUT_PATH_H

#include "cli/command.h"

/* Fails if the output is the session or one of the command's inputs. Gives a hint if --format seems forgotten. */
bool check_output_path(const Command *command, const Call *call, Error *error);

#endif
