/* Old imports of folded stacks made a frame of each part of a command that has semicolons. */
#ifndef TSDB_SESSION_UPKEEP_SPLIT_COMMANDS_H
#define TSDB_SESSION_UPKEEP_SPLIT_COMMANDS_H

#include "session/session.h"

/* Makes each such command of the layer one frame again, so that its arguments can be found. */
bool join_split_commands(Session *session, int64_t layer_id, Error *error);

#endif
