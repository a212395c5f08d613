/* tsdb record */
#include <inttypes.h>

#include "base/process.h"
#include "cli/comparing.h"
#include "output/print.h"
#include "record/recording.h"
#include "session/file.h"

enum { USUAL_REPEATS = 5, USUAL_MAX_REPEATS = 30, USUAL_WARMUP = 1 };

/* Each look at the gate is another chance for noise to trip it. So looks are few, and a failure ends the recording
 * early only if it is this sure, or if the look before saw one too. */
#define LOOK_GROWTH 1.5
#define SURE_P 0.002

static int64_t or_usual(int64_t given, int64_t usual) {
    return given == NO_NUMBER ? usual : given;
}

static bool check_usage(const Call *call, Error *error) {
    Index count = call->operands.count;
    bool has_gate = !isnan(call->fail_above);
    if (call->runs.count > count)
        return fail_usage(error, "there are more --run names than commands; put each command in quotes");
    if (call->prepares.count > 1 && call->prepares.count != count)
        return fail_usage(error, "give --prepare once, or once for each command");
    if (call->append && call->replace)
        return fail_usage(error, "--append does not go with --replace");
    if (call->repeats == 0)
        return fail_usage(error, "--repeats must be at least 1");
    if (call->max_repeats != NO_NUMBER && (!has_gate || call->max_repeats < or_usual(call->repeats, 1)))
        return fail_usage(error, "--max-repeats goes with --fail-above, and cannot be below --repeats");
    if (count == 1 && (has_gate || call->kind || call->per || call->summary || !isnan(call->min_share)))
        return fail_usage(error, "--fail-above, --kind, --per, --min-share and --summary need two commands to compare");
    Style style = style_named(call->format);
    if (count > 2 && style != STYLE_TABLE && style != STYLE_MARKDOWN)
        return fail_usage(error, "--format %s holds one comparison, so it takes at most two commands", call->format);
    return check_comparing_usage(call, error) &&
           (!call->output || strcmp(call->output, "-") == 0 || check_writable(call->output, error));
}

typedef struct {
    bool is_decided;
    bool has_failed; /* At the last look. */
} Look;

static void judge_look(const Comparison *comparison, Look *look) {
    const Gate *gate = &comparison->gate;
    bool fails = gate->outcome == GATE_FAILED;
    bool is_sure = fails && (look->has_failed || gate->reason->tests[gate->reason->basis].p_adjusted < SURE_P);
    bool more_would_help = !comparison->is_blind && !comparison->versions.cause.length;
    look->is_decided = comparison->tested && (is_sure || gate->outcome == GATE_PASSED || (!fails && !more_would_help));
    look->has_failed = fails && comparison->tested;
}

/* `looks` has one for each run. */
static bool look_at_gates(const Call *answer, Look *looks, bool *are_decided, Error *error) {
    const Words *runs = &answer->operands;
    Session session;
    Buffer narrowed = {0};
    bool ok = session_open(&session, answer->db, SESSION_READ, error) &&
              narrow_for_call(&session, answer, READS_REPEATS, &narrowed, error);
    *are_decided = true;
    for (Index i = NEW; ok && i < runs->count; i++) {
        Comparison comparison = {.options = comparing_options(answer)};
        ok = compare(&session, runs->items[BASE], runs->items[i], &comparison, error);
        if (ok)
            judge_look(&comparison, &looks[i]);
        *are_decided &= looks[i].is_decided;
        comparison_free(&comparison);
    }
    buffer_free(&narrowed);
    session_close(&session);
    return ok;
}

static bool record_enough(Recording *recording, const Call *answer, Error *error) {
    int64_t most = or_usual(answer->max_repeats, USUAL_MAX_REPEATS);
    bool ok = recording_warm_up(recording, or_usual(answer->warmup, USUAL_WARMUP), error) &&
              record_until(recording, or_usual(answer->repeats, smaller(USUAL_REPEATS, most)), error);
    Look *looks = allocate(answer->operands.count, sizeof *looks);
    for (bool are_decided = isnan(answer->fail_above); ok && !are_decided && recording->rounds < most;)
        ok = look_at_gates(answer, looks, &are_decided, error) &&
             (are_decided ||
              record_until(recording, smaller(most, (int64_t)ceil(LOOK_GROWTH * (double)recording->rounds)), error));
    free(looks);
    return ok;
}

static void tell_of_kept(const Recording *recording, Error *error) {
    Buffer kept = {0};
    buffer_printf(&kept, "%" PRId64 " finished %s in %s", recording->stored,
                  recording->stored == 1 ? "repeat stays" : "repeats stay", recording->import.db);
    if (error->kind == ERROR_INTERRUPTED)
        error_set(error, ERROR_INTERRUPTED, 0, "interrupted; %s", buffer_string(&kept));
    else if (recording->stored)
        say("the recording stops; %s", buffer_string(&kept));
    buffer_free(&kept);
}

static bool run_record(Call *call, Error *error) {
    Recording recording = {.import = DEFAULT_IMPORT_REQUEST,
                           .commands = call->operands,
                           .given_runs = call->runs,
                           .prepares = call->prepares,
                           .keep = call->keep,
                           .appends = call->append,
                           .replaces = call->replace};
    recording.import.db = call->db;
    recording.import.tags = call->tags;
    recording.import.is_quiet = true;
    recording.import.reading.step_pattern = call->step_pattern;
    recording.import.reading.threads = processor_count();
    bool ok = check_usage(call, error) && find_profiler(call->profiler, &recording.profiler, error) &&
              recording_start(&recording, error);
    Call answer = *call;
    answer.operands = recording.runs;
    if (ok && !(ok = record_enough(&recording, &answer, error)))
        tell_of_kept(&recording, error);
    ok = ok && (answer.operands.count == 1 ? report_command : compare_command).run(&answer, error);
    call->status = answer.status;
    recording_finish(&recording);
    return ok;
}

const Command record_command = {
    .name = "record",
    .operands = "COMMAND...",
    .summary = "run commands under a profiler, and say which is slower and why",
    .description =
        "Warms up, runs the commands in turn under a profiler, and stores each execution as a repeat. Then it\n"
        "compares the others with the first, or reports on the only one. Each command is one line for the\n"
        "shell, in quotes. With --fail-above it adds repeats until the gate can decide.",
    .examples = "tsdb record './app input'\n"
                "tsdb record --run main --run branch 'old/app input' 'new/app input' --fail-above 5\n"
                "tsdb record --profiler node 'node old.js' 'node new.js'\n"
                "tsdb record --profiler 'perf record -g -o {capture} -- {command}' ./before ./after",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_FILES,
    .run = run_record,
    .options =
        {
            {"run", 0, VALUE_LIST, "RUN", FIELD(runs),
             "the nth names the nth command (default: by what differs in their paths)"},
            {"profiler", 0, VALUE_TEXT, "NAME", FIELD(profiler),
             PROFILER_NAMES ", or a template (default: perf on Linux)"},
            {"repeats", 0, VALUE_COUNT, "N", FIELD(repeats),
             "how many executions of each command to store (default: 5)"},
            {"max-repeats", 0, VALUE_COUNT, "N", FIELD(max_repeats),
             "how far --fail-above may raise that (default: 30)"},
            {"warmup", 0, VALUE_COUNT, "N", FIELD(warmup), "how many to throw away first (default: 1)"},
            {"prepare", 0, VALUE_LIST, "COMMAND", FIELD(prepares),
             "run this before each, untimed; once, or once for each command"},
            {"tag", 0, VALUE_PAIRS, "KEY=VALUE", FIELD(tags), "record a commit, a date or a machine; may be repeated"},
            {"keep", 0, VALUE_TEXT, "DIR", FIELD(keep), "keep the captures in this folder"},
            {"replace", 0, VALUE_NONE, NULL, FIELD(replace), "replace runs that exist"},
            {"append", 0, VALUE_NONE, NULL, FIELD(append),
             "add repeats to runs that exist, and are of the same builds"},
            {"step-pattern", 0, VALUE_TEXT, "GLOB", FIELD(step_pattern), "the spans that are steps, as for import"},
            COMPARING_OPTIONS,
            ANSWER_OPTIONS,
        },
};
