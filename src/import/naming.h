/* What the names of ops, calls and kernels mean, whichever profiler recorded them. */
#ifndef TSDB_IMPORT_NAMING_H
#define TSDB_IMPORT_NAMING_H

#include "base/error.h"
#include "layer/layer.h"

/* An op may be a step, a call a wait, a frame a module, and a kernel a collective. */
Role narrow_role(Role role, Text name);

/* PyTorch's category for a launch of this role. Readers give it to launches that have none, so that exports have it. */
const char *launch_category(Role role);

/* `pattern` is a POSIX extended regular expression. */
bool check_communication_pattern(const char *pattern, Error *error);

/* Makes collectives of the kernels whose names match it, in any letter case. */
void mark_communication(Layer *layer, const char *pattern);

#endif
