#include "import/perf/events.h"

#include "layer/stacks.h"

static bool is_named(Text event, const char *name) {
    return text_take(&event, name) && (!event.length || event.bytes[0] == ':' || event.bytes[0] == '/');
}

bool is_clock(Text event) {
    return is_named(event, "cpu-clock") || is_named(event, "task-clock");
}

bool is_off_cpu(Text event) {
    return is_named(event, OFF_CPU_METRIC);
}

bool is_switch(Text event) {
    return is_named(event, "sched:sched_switch");
}

/* After a colon, other events have only the letters of modifiers. */
bool is_tracepoint(Text event) {
    if (text_contains(text_take_until(&event, ':'), "/"))
        return false;
    for (size_t i = 0; i < event.length; i++)
        if (!strchr("ukhIGHpPSDWebR", event.bytes[i]))
            return true;
    return false;
}

static bool is_core_pmu(Text pmu) {
    return text_is(pmu, "cpu_core") || text_is(pmu, "cpu_atom") || text_is(pmu, "cpu_lowpower") ||
           text_starts(pmu, "armv") || (text_starts(pmu, "apple_") && text_ends(pmu, "_pmu"));
}

bool name_for_all_cores(Text event, Buffer *name) {
    if (!is_core_pmu(text_take_until(&event, '/')) || !text_contains(event, "/"))
        return false;
    Text terms = text_take_until(&event, '/'), first = text_before(terms, text_find_byte(terms, ','));
    /* A raw code can mean something else on each kind of core. */
    if (!first.length || text_contains(first, "="))
        return false;
    text_take(&event, ":");
    name->length = 0;
    buffer_add(name, terms);
    if (event.length && !text_contains(terms, ":"))
        buffer_add_string(name, ":");
    buffer_add(name, event);
    return true;
}
