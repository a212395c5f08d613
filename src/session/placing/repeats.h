/* Which repeat of its run a new layer belongs to. */
#ifndef TSDB_SESSION_PLACING_REPEATS_H
#define TSDB_SESSION_PLACING_REPEATS_H

#include "session/placing/placement.h"

/* Inside a transaction. It may move the other ranks of the layer's folder along with it, and says so in session->news.
 */
bool choose_repeat(Session *session, const Placement *placement, int64_t *repeat, Error *error);

#endif
