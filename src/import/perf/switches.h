/* Time off the CPU, from samples of sched:sched_switch and the records of --switch-events. */
#ifndef TSDB_IMPORT_PERF_SWITCHES_H
#define TSDB_IMPORT_PERF_SWITCHES_H

#include "layer/layer.h"

/* A thread's wait that has begun. */
typedef struct {
    int64_t since_ns;
    Index track, stack;
    bool is_waiting;
    bool has_stack, was_preempted; /* As its sample says, which comes before the record of the switch. */
} Wait;

/* Zero-initialise all but the layer. */
typedef struct {
    Layer *layer;
    Interner tids;
    VECTOR(Wait) waits;     /* By tid. */
    VECTOR(Weight) weights; /* Kept apart until the end, since --off-cpu may have measured the same. */
    Interner weight_keys;
    int64_t total_ns;
    bool has_stacks, has_records;
} Switches;

/* Whether the arguments of a sched_switch sample allow that the thread waits. One that is preempted does not. */
bool switch_blocks(Text arguments);
void add_switch_sample(Switches *switches, const Sample *sample, bool blocks);

/* `words` follow the name of a PERF_RECORD_SWITCH of that thread. */
void add_switch_record(Switches *switches, Index track, int64_t time_ns, Text words);

/* Adds the metric offcpu-time if there were waits with stacks, and frees the rest. */
void finish_switches(Switches *switches);

#endif
