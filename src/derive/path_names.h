/* Under which name time on the critical path is counted. */
#ifndef TSDB_DERIVE_PATH_NAMES_H
#define TSDB_DERIVE_PATH_NAMES_H

#include "derive/selection.h"

/* A name, or with a length the start of one. */
typedef struct {
    StringId string;
    uint32_t length;
} Name;

static inline bool names_equal(Name a, Name b) {
    return a.string == b.string && a.length == b.length;
}

static inline Text name_text(const Layer *layer, Name name) {
    return name.length ? text_before(layer_text(layer, name.string), name.length) : layer_text(layer, name.string);
}

typedef struct {
    Name *of_labels;
    bool *launches_graph; /* By label. */
    Name between_ops;
} PathNames;

PathNames find_path_names(Layer *layer);
void path_names_free(PathNames *names);

/* Whether it is part of a CUDA or HIP graph. */
bool is_replayed(const Layer *layer, const PathNames *names, const Launch *launch);

Name name_of_launch(const Layer *layer, const PathNames *names, const Launch *launch);

/* What names the time between ops, best first. */
enum { OWN_FRAMES, ANNOTATIONS, OTHER_SPANS, NAMER_COUNT };
extern const LabelTest namer_tests[NAMER_COUNT];

#endif
