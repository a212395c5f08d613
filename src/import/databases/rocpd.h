/* AMD's two unrelated schemas whose tables start with rocpd_. */
#ifndef TSDB_IMPORT_DATABASES_ROCPD_H
#define TSDB_IMPORT_DATABASES_ROCPD_H

#include "import/databases/activity.h"
#include "import/databases/rows.h"

/* rocmProfileData's tracer. */
bool read_rpd(Reading *reading, Activity *activity);

/* One process of rocprofv3, whose tables' names end in `suffix`. */
bool read_rocprofv3(Reading *reading, Activity *activity, const char *suffix, int64_t process);

/* The schema_version in this table, or 0. Fails if it is one that tsdb does not know. */
bool read_rocpd_version(Reading *reading, const char *table, int64_t *version);

/* MEMORY_COPY_HOST_TO_DEVICE becomes Memcpy HtoD. Other names stay. */
StringId rocpd_copy_name(Layer *layer, StringId name);

#endif
