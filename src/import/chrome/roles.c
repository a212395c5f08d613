#include "import/chrome/roles.h"

static const struct {
    const char *category;
    Role role;
} categories[] = {
    {"cpu_op", ROLE_OP},
    {"user_annotation", ROLE_OP},
    {"Operator", ROLE_OP},
    {"cuda_driver", ROLE_CALL},
    {"Runtime", ROLE_CALL},
    {"kernel", ROLE_KERNEL},
    {"Kernel", ROLE_KERNEL},
    {"gpu_memcpy", ROLE_MEMCPY},
    {"Memcpy", ROLE_MEMCPY},
    {"gpu_memset", ROLE_MEMSET},
    {"Memset", ROLE_MEMSET},
    {"python_function", ROLE_MODULE},
    {"fwdbwd", ROLE_BACKWARD_FLOW},
    {"forward_backward", ROLE_BACKWARD_FLOW},
};

static Role narrow_by_name(Role role, Text name) {
    if (role == ROLE_OP && text_take(&name, "ProfilerStep#") && text_take_digits(&name).length)
        return ROLE_STEP;
    if (role == ROLE_OP && text_starts(name, "autograd::engine::evaluate_function"))
        return ROLE_ENGINE;
    if (role == ROLE_KERNEL && (text_contains_ignoring_case(name, "nccl") || text_contains_ignoring_case(name, "rccl")))
        return ROLE_COLLECTIVE;
    return role == ROLE_MODULE && !text_starts(name, "nn.Module: ") ? ROLE_PLAIN : role;
}

Role role_of(Text category, Text name) {
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (text_is(category, categories[i].category))
            return narrow_by_name(categories[i].role, name);
    return text_ends(category, "_runtime") ? ROLE_CALL : ROLE_PLAIN;
}

TrackKind track_kind_of(Text category, Role role) {
    if (role_is_launch(role))
        return TRACK_GPU;
    return text_is(category, "gpu_user_annotation") || text_is(category, "cuda_sync") ? TRACK_OTHER : TRACK_THREAD;
}
