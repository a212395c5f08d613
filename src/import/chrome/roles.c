#include "import/chrome/roles.h"

static const struct {
    const char *category;
    Role role;
} categories[] = {
    {"cpu_op", ROLE_OP},
    {"user_annotation", ROLE_ANNOTATION},
    {"Operator", ROLE_OP},
    {"cuda_driver", ROLE_CALL},
    {"Runtime", ROLE_CALL},
    {"kernel", ROLE_KERNEL},
    {"Kernel", ROLE_KERNEL},
    {"gpu_memcpy", ROLE_MEMCPY},
    {"Memcpy", ROLE_MEMCPY},
    {"gpu_memset", ROLE_MEMSET},
    {"Memset", ROLE_MEMSET},
    {"python_function", ROLE_FRAME},
    {"cuda_sync", ROLE_SYNC_RECORD},
    {"fwdbwd", ROLE_BACKWARD_FLOW},
    {"forward_backward", ROLE_BACKWARD_FLOW},
};

static Role narrow_by_name(Role role, Text name) {
    Text step = name;
    if (role_is_op(role) && text_take(&step, "ProfilerStep#") && text_take_digits(&step).length)
        return ROLE_STEP;
    if (role_is_op(role) && text_starts(name, "autograd::engine::evaluate_function"))
        return ROLE_ENGINE;
    if (role_is_op(role) && text_starts(name, "enumerate(DataLoader)"))
        return ROLE_INPUT;
    if (role == ROLE_CALL && text_contains(name, "Synchronize"))
        return ROLE_WAIT;
    if (role == ROLE_KERNEL && (text_contains_ignoring_case(name, "nccl") || text_contains_ignoring_case(name, "rccl")))
        return ROLE_COLLECTIVE;
    return role == ROLE_FRAME && text_starts(name, "nn.Module: ") ? ROLE_MODULE : role;
}

Role role_of(Text category, Text name) {
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (text_is(category, categories[i].category))
            return narrow_by_name(categories[i].role, name);
    return text_ends(category, "_runtime") ? narrow_by_name(ROLE_CALL, name) : ROLE_PLAIN;
}

static bool is_profilers_own(const Layer *layer, const Label *label) {
    return text_is(layer_text(layer, label->category), "Trace") &&
           text_starts(layer_text(layer, label->name), "PyTorch Profiler");
}

void mark_idle_tracks(Layer *layer) {
    bool *has_work = allocate(layer->tracks.count, sizeof *has_work);
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (has_work[span->track])
            continue;
        has_work[span->track] = !is_profilers_own(layer, &layer->labels.items[span->label]);
        layer->tracks.items[span->track].is_idle = !has_work[span->track];
    }
    free(has_work);
}

TrackKind track_kind_of(Text category, Role role) {
    if (role_is_launch(role))
        return TRACK_GPU;
    return text_is(category, "gpu_user_annotation") || role == ROLE_SYNC_RECORD ? TRACK_OTHER : TRACK_THREAD;
}
