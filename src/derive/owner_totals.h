/* What each of the program's functions costs, with the library code under it. */
#ifndef TSDB_DERIVE_OWNER_TOTALS_H
#define TSDB_DERIVE_OWNER_TOTALS_H

#include "derive/owners.h"
#include "layer/rows.h"

/* The largest few of each metric. Functions go by the walker's numbers. */
Rows find_owner_totals(Walker *walker, const CodeKind *kinds);

#endif
