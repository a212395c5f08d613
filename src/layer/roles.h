/* What a span's name means to the analyses. Readers decide it. */
#ifndef TSDB_LAYER_ROLES_H
#define TSDB_LAYER_ROLES_H

#include "base/text.h"

typedef enum {
    ROLE_PLAIN,
    ROLE_OP,
    ROLE_ENGINE,     /* Also an op: autograd's wrapper around a backward op. */
    ROLE_ANNOTATION, /* Counted with the ops, but only a name for a stretch of the program. So are the next two. */
    ROLE_STEP,
    ROLE_INPUT, /* The program waits for its next batch. */
    ROLE_CALL,
    ROLE_WAIT, /* Also a call: one that synchronises with the GPU. */
    ROLE_FRAME,
    ROLE_MODULE,      /* Also a frame. */
    ROLE_SYNC_RECORD, /* The profiler's record of what a stream or a call waited for. */
    ROLE_HANG,        /* A thread did not answer. */
    ROLE_HITCH,       /* A frame came late. */
    ROLE_BACKWARD_FLOW,
    ROLE_KERNEL,
    ROLE_COLLECTIVE, /* A kernel that communicates. */
    ROLE_MEMCPY,
    ROLE_MEMSET,
} Role;

static inline bool role_is_op(Role role) {
    return role >= ROLE_OP && role <= ROLE_INPUT;
}

static inline bool role_is_annotation(Role role) {
    return role >= ROLE_ANNOTATION && role <= ROLE_INPUT;
}

static inline bool role_is_call(Role role) {
    return role == ROLE_CALL || role == ROLE_WAIT;
}

static inline bool role_is_launch(Role role) {
    return role >= ROLE_KERNEL;
}

/* As name_totals stores an interval's role, or NULL; and back, where an unknown name is ROLE_PLAIN. */
const char *role_name(Role role);
Role role_named(Text name);

/* Whether flows of this category join forward ops to backward ones. No table stores the role of a flow. */
static inline bool is_backward_flow(Text category) {
    return text_is(category, "fwdbwd") || text_is(category, "forward_backward");
}

/* As launches.kind has it. */
static inline const char *launch_kind_name(Role role) {
    return role == ROLE_MEMCPY ? "memcpy" : role == ROLE_MEMSET ? "memset" : "kernel";
}

/* As launches.activity has it; NULL for what is no launch. */
const char *role_activity(Role role);

#endif
