/* The critical path in order of time, for a timeline. Its stretches are too many to store. */
#ifndef TSDB_DERIVE_CRITICAL_PATH_H
#define TSDB_DERIVE_CRITICAL_PATH_H

#include "layer/layer.h"

/* Its name for time in no op. */
#define BETWEEN_OPS "(between ops)"

typedef enum { PATH_COMPUTE, PATH_COMMUNICATION, PATH_MEMORY, PATH_LAUNCH_GAP, PATH_HOST, PATH_INPUT } PathCategory;

extern const char *const path_category_names[];

/* One stretch of the critical path. */
typedef struct {
    int64_t start_ns, end_ns;
    PathCategory category;
    StringId name;
} PathStretch;

typedef VECTOR(PathStretch) PathStretches;

/* The latest first. The caller frees them. */
PathStretches find_path_stretches(Layer *layer);

#endif
