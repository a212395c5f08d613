#include "narrow/filter.h"

#include <inttypes.h>

static void add_text(Buffer *out, const char *flag, const char *value) {
    const char *quote = value && strpbrk(value, " *?[(<&") ? "'" : "";
    if (value)
        buffer_printf(out, " --%s %s%s%s", flag, quote, value, quote);
}

static void add_number(Buffer *out, const char *flag, int64_t value) {
    if (value != NO_NUMBER)
        buffer_printf(out, " --%s %" PRId64, flag, value);
}

void add_filter_flags(Buffer *out, const Filter *filter) {
    add_number(out, "pid", filter->pid);
    add_text(out, "process", filter->process);
    add_number(out, "tid", filter->tid);
    add_text(out, "thread", filter->thread);
    add_number(out, "step", filter->step);
    add_text(out, "from", filter->from);
    add_text(out, "to", filter->to);
    add_text(out, "focus", filter->focus);
    add_text(out, "ignore", filter->ignore);
}
