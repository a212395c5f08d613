/* The critical path in order of time, for a timeline. Its stretches are too many to store. */
#ifndef TSDB_DERIVE_CRITICAL_PATH_H
#define TSDB_DERIVE_CRITICAL_PATH_H

#include "layer/layer.h"

/* Its name for time in no op. */
#define BETWEEN_OPS "(between ops)"

typedef enum {
    PATH_COMPUTE,
    PATH_COMMUNICATION,
    PATH_MEMORY,
    PATH_LAUNCH_GAP,
    PATH_HOST,
    PATH_INPUT,
    PATH_UNRECORDED,
    PATH_CATEGORY_COUNT
} PathCategory;

extern const char *const path_category_names[];

static inline PathCategory category_of_launch(const Layer *layer, const Launch *launch) {
    Role role = span_role(layer, &launch->span);
    return role == ROLE_KERNEL ? PATH_COMPUTE : role == ROLE_COLLECTIVE ? PATH_COMMUNICATION : PATH_MEMORY;
}

/* One stretch of the critical path. */
typedef struct {
    int64_t start_ns, end_ns;
    PathCategory category;
    StringId name;
    int64_t step; /* Its number, or NO_NUMBER. */
} PathStretch;

typedef VECTOR(PathStretch) PathStretches;

/* The latest first. The caller frees them. */
PathStretches find_path_stretches(Layer *layer);

#endif
