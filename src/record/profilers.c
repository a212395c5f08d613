#include "record/profilers.h"

#include "base/memory.h"

/* DWARF gives whole stacks whatever the program was built with. The clock is there in virtual machines too. */
#define PERF_RECORD "perf record -q -N -B --no-bpf-event --call-graph dwarf -e cpu-clock/freq=999,name=cpu-clock/"
#define PERF_COMMAND " -o {folder}/perf.data -- {command}"
#define PERF_LACKS_WAITS                                                                                               \
    ", so a longer wait will show, but not where it is; that takes root, or kernel.perf_event_paranoid=-1 and a readable /sys/kernel/tracing"
#define PERF_ROW                                                                                                       \
    .name = "perf", .format = "perf", .is_tried_first = true,                                                          \
    .missing = "Install it: the package is linux-perf on Debian, and linux-tools-generic on Ubuntu.",                  \
    .forbidden =                                                                                                       \
        "If the kernel forbids it, run `sudo sysctl kernel.perf_event_paranoid=2`; a container needs --cap-add PERFMON too."

static const Profiler profilers[] = {
    {PERF_ROW, .template = PERF_RECORD " -e sched:sched_switch --switch-events" PERF_COMMAND},
    {PERF_ROW, .template = PERF_RECORD PERF_COMMAND,
     .shortcoming = "perf may not trace the scheduler here" PERF_LACKS_WAITS},
    {PERF_ROW, .template = PERF_RECORD " --all-user --user-callchains" PERF_COMMAND,
     .shortcoming = "perf may not look into the kernel here" PERF_LACKS_WAITS},
    {.name = "node",
     .template = "NODE_OPTIONS=\"$NODE_OPTIONS --require \\\"{folder}/helper.cjs\\\"\" {command}",
     .helper = "src/record/node-profiler.cjs"},
    /* py-spy can fail to wait for a child that it has already seen end. */
    {.name = "py-spy",
     .template = "py-spy record --subprocesses --function --rate 200 -f raw -o {capture} -- {command} ||"
                 " { status=$?; test -s {capture} || exit $status; }",
     .missing = "Install it with `pip install py-spy`.",
     .forbidden =
         "If it may not look into the process: it needs sudo on macOS, and --cap-add SYS_PTRACE in a container."},
    {.name = "none", .template = "{command}", .format = "none"},
};

#ifdef __linux__
#define DEFAULT_PROFILER "perf"
#else
#define DEFAULT_PROFILER "none"
#endif

bool profiler_measures(const Profiler *profiler) {
    return strstr(profiler->template, "{command}");
}

bool find_profiler(const char *given, Profiler *profiler, Error *error) {
    *profiler = (Profiler){.name = "the profiler", .template = given ? given : DEFAULT_PROFILER};
    for (size_t i = 0; i < COUNT_OF(profilers); i++)
        if (strcmp(profilers[i].name, profiler->template) == 0) {
            *profiler = profilers[i];
            return true;
        }
    return profiler_measures(profiler) || strstr(profiler->template, COMMAND_VARIABLE) ||
           fail_usage(error, "--profiler takes " PROFILER_NAMES ", or a template with {command} and {capture}");
}

bool find_lesser_profiler(Profiler *profiler) {
    for (size_t i = 1; i < COUNT_OF(profilers); i++)
        if (profilers[i - 1].template == profiler->template && strcmp(profilers[i].name, profiler->name) == 0) {
            *profiler = profilers[i];
            return true;
        }
    return false;
}

static const char *take_placeholder(Text *rest) {
    return text_take(rest, "{capture}")   ? CAPTURE_VARIABLE
           : text_take(rest, "{command}") ? MEASURER_VARIABLE
           : text_take(rest, "{folder}")  ? FOLDER_VARIABLE
                                          : NULL;
}

/* Inside quotes of either kind or outside them, a placeholder stays one word. */
void add_script(Buffer *out, const Profiler *profiler) {
    char quote = 0;
    for (Text rest = text_of(profiler->template); rest.length;) {
        const char *variable = take_placeholder(&rest);
        if (variable) {
            buffer_printf(out, "%s${%s}%s",
                          quote == '"' ? ""
                          : quote      ? "'\""
                                       : "\"",
                          variable,
                          quote == '"' ? ""
                          : quote      ? "\"'"
                                       : "\"");
            continue;
        }
        char byte = rest.bytes[0];
        size_t length = byte == '\\' && quote != '\'' ? 2 : 1;
        if (byte == quote)
            quote = 0;
        else if (!quote && (byte == '"' || byte == '\''))
            quote = byte;
        buffer_add(out, text_before(rest, length));
        rest = text_from(rest, length);
    }
}
