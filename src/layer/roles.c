#include "layer/roles.h"

static const char *const names[] = {
    [ROLE_OP] = "op",
    [ROLE_ENGINE] = "engine",
    [ROLE_ANNOTATION] = "annotation",
    [ROLE_STEP] = "step",
    [ROLE_INPUT] = "input",
    [ROLE_CALL] = "call",
    [ROLE_WAIT] = "wait",
    [ROLE_FRAME] = "frame",
    [ROLE_MODULE] = "module",
    [ROLE_SYNC_RECORD] = "sync_record",

    [ROLE_HANG] = "hang",
    [ROLE_HITCH] = "hitch",
};

const char *role_name(Role role) {
    return role < COUNT_OF(names) ? names[role] : NULL;
}

Role role_named(Text name) {
    for (Role role = ROLE_OP; role < COUNT_OF(names); role++)
        if (text_is(name, names[role]))
            return role;
    return ROLE_PLAIN;
}

const char *role_activity(Role role) {
    return role == ROLE_KERNEL       ? "compute"
           : role == ROLE_COLLECTIVE ? "communication"
           : role_is_launch(role)    ? "memory"
                                     : NULL;
}
