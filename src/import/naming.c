#include "import/naming.h"

#include <regex.h>

enum { PATTERN_FLAGS = REG_EXTENDED | REG_ICASE | REG_NOSUB };

static bool communicates(Text name) {
    static const char *const words[] = {
        "nccl",       "rccl",          "allreduce",           "all_reduce", "allgather",
        "all_gather", "reducescatter", "reduce_scatter",      "alltoall",   "all_toall",
        "allto_all",  "all_to_all",    "cross_device_reduce", "deep_ep::",  "::ep::internode"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_contains_ignoring_case(name, words[i]))
            return true;
    return false;
}

Role narrow_role(Role role, Text name) {
    Text step = name;
    if (role_is_op(role) && text_take(&step, "ProfilerStep#") && text_take_digits(&step).length)
        return ROLE_STEP;
    if (role_is_op(role) && text_starts(name, "autograd::engine::evaluate_function"))
        return ROLE_ENGINE;
    if (role_is_op(role) && text_starts(name, "enumerate(DataLoader)"))
        return ROLE_INPUT;
    if (role == ROLE_CALL && text_contains(name, "Synchronize"))
        return ROLE_WAIT;
    if (role == ROLE_KERNEL && communicates(name))
        return ROLE_COLLECTIVE;
    return role == ROLE_FRAME && text_starts(name, "nn.Module: ") ? ROLE_MODULE : role;
}

const char *launch_category(Role role) {
    return role == ROLE_MEMCPY ? "gpu_memcpy" : role == ROLE_MEMSET ? "gpu_memset" : "kernel";
}

bool check_communication_pattern(const char *pattern, Error *error) {
    regex_t compiled;
    char cause[128];
    int status = regcomp(&compiled, pattern, PATTERN_FLAGS);
    if (status == 0)
        regfree(&compiled);
    else
        regerror(status, &compiled, cause, sizeof cause);
    return status == 0 || fail_usage(error, "--communication takes a regular expression: %s", cause);
}

void mark_communication(Layer *layer, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, PATTERN_FLAGS) != 0)
        return;
    for (Index i = 0; i < layer->labels.count; i++) {
        Label *label = &layer->labels.items[i];
        char *name = label->role == ROLE_KERNEL ? copy_text(layer_text(layer, label->name)) : NULL;
        if (name && regexec(&compiled, name, 0, NULL, 0) == 0) {
            label->role = ROLE_COLLECTIVE;
            layer->has_users_collectives = true;
        }
        free(name);
    }
    regfree(&compiled);
}
