#include "import/chrome/roles.h"

#include "derive/selection.h"
#include "import/naming.h"

static const struct {
    const char *category;
    Role role;
} categories[] = {
    {"cpu_op", ROLE_OP},
    {"user_annotation", ROLE_ANNOTATION},
    {"Operator", ROLE_OP},
    {"CudaRuntime", ROLE_CALL},
    {"Runtime", ROLE_CALL},
    {"kernel", ROLE_KERNEL},
    {"Kernel", ROLE_KERNEL},
    {"gpu_op", ROLE_KERNEL},

    {"gpu_memcpy", ROLE_MEMCPY},
    {"Memcpy", ROLE_MEMCPY},
    {"gpu_memset", ROLE_MEMSET},
    {"Memset", ROLE_MEMSET},
    {"python_function", ROLE_FRAME},
    {"cuda_sync", ROLE_SYNC_RECORD},

};

Role role_of(Text category, Text name) {
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (text_is(category, categories[i].category))
            return narrow_role(categories[i].role, name);
    if (is_backward_flow(category))
        return ROLE_BACKWARD_FLOW;
    return text_ends(category, "_runtime") || text_ends(category, "_driver") ? narrow_role(ROLE_CALL, name)
                                                                             : ROLE_PLAIN;
}

Text without_length(Text name) {
    if (!text_ends(name, " ms]") && !text_ends(name, " us]"))
        return name;
    size_t opening = text_find_last_byte(name, '[');
    Text length = text_from(text_from(name, opening), 1);
    bool is_length = text_take_digits(&length).length && text_take(&length, ".") &&
                     text_take_digits(&length).length == 3 && length.length == strlen(" ms]");
    return is_length ? text_before(name, opening) : name;
}

static bool is_profilers_own(const Layer *layer, const Label *label) {
    return text_is(layer_text(layer, label->category), "Trace") &&
           text_starts(layer_text(layer, label->name), "PyTorch Profiler");
}

static bool is_compilers_root(const Layer *layer, const Label *label) {
    return text_is(layer_text(layer, label->name), "Total ExecuteCompiler");
}

void mark_idle_tracks(Layer *layer) {
    /* clang ends its trace with a sum for each name, and draws each as a span on a thread of its own. */
    bool has_sums = has_label(layer, is_compilers_root);
    if (has_sums)
        layer_used_rule(layer, "sums");
    bool *has_work = allocate(layer->tracks.count, sizeof *has_work);
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (has_work[span->track])
            continue;
        has_work[span->track] = !is_profilers_own(layer, &layer->labels.items[span->label]) &&
                                !(has_sums && text_starts(layer_text(layer, span_name(layer, span)), "Total "));
        layer->tracks.items[span->track].is_idle = !has_work[span->track];
    }
    free(has_work);
}

TrackKind track_kind_of(Text category, Role role) {
    if (role_is_launch(role))
        return TRACK_GPU;
    return text_is(category, "gpu_user_annotation") || role == ROLE_SYNC_RECORD ? TRACK_OTHER : TRACK_THREAD;
}
