/* tsdb import */
#include "cli/cli.h"
#include "cli/command.h"
#include "import/naming.h"
#include "ingest/ingest.h"
#include "session/catalog.h"

static bool check_usage(const Call *call, Error *error) {
    Index pipes = call->toc && strcmp(call->toc, "-") == 0;
    for (Index i = 0; i < call->operands.count; i++)
        pipes += strcmp(call->operands.items[i], "-") == 0;
    if (pipes > 1)
        return fail_usage(error, "standard input can be read only once");
    if (call->run_by_folder && call->run)
        return fail_usage(error, "--run-by-folder names the runs, so it does not go with --run");

    if (call->jobs == 0)
        return fail_usage(error, "--jobs must be at least 1");
    return (!call->communication || check_communication_pattern(call->communication, error)) &&
           (!call->name || catalog_check_name(call->name, error)) &&
           (!call->run || catalog_check_name(call->run, error));
}

static bool run_import(Call *call, Error *error) {
    ImportRequest request = {.db = call->db,
                             .paths = call->operands,
                             .tags = call->tags,
                             .name = call->name,
                             .run = call->run,
                             .toc = call->toc,
                             .repeat = call->repeat,
                             .rank = call->rank,
                             .jobs = call->jobs,
                             .replace = call->replace,
                             .summary = call->summary,
                             .recursive = call->recursive,
                             .run_by_folder = call->run_by_folder,
                             .reading = DEFAULT_READ_OPTIONS};
    request.reading.format = call->format;
    request.reading.salvage = call->salvage;
    request.reading.pid = call->pid;
    request.reading.executable = call->executable;
    request.reading.communication = call->communication;
    request.reading.step_pattern = call->step_pattern;
    bool ok = check_usage(call, error) && ingest(&request, error);
    call->status = request.has_failures ? STATUS_FAILED : STATUS_DONE;
    return ok;
}

const Command import_command = {
    .name = "import",
    .operands = "CAPTURE...",
    .summary = "load captures into the session, each as a layer",
    .description = "Loads each capture as a layer, whole or not at all. A capture is a file, a folder of them,\n"
                   "or - for standard input, and may be compressed with gzip or zstd. Its content tells its\n"
                   "format: a Chrome, PyTorch or JAX trace, an Nsight Systems export, a rocpd database, an xctrace\n"
                   "export, a Metal stage-counter log, ETW samples (JSON lines or xperf's dump), a Seastar stall\n"
                   "log, perf.data or `perf script` text, a pprof profile, folded stacks, or V8's .cpuprofile.",
    .examples = "tsdb import trace.json.gz\n"
                "tsdb import --run main traces/\n"
                "perf script -F +pid,+ip,+sym,+dso | tsdb import - --run main\n"
                "tsdb import gpu.xml --toc toc.xml\n"
                "journalctl -u scylla-server | tsdb import - --name today --executable /opt/scylladb/libexec/scylla",
    .min_operands = 1,
    .max_operands = NO_INDEX,
    .run = run_import,
    .options =
        {
            {"name", 0, VALUE_TEXT, "LAYER", FIELD(name), "the layer's name (default: the file's, without extensions)"},
            {"run", 0, VALUE_TEXT, "RUN", FIELD(run), "a label for the layers that measure one build"},
            {"run-by-folder", 0, VALUE_NONE, NULL, FIELD(run_by_folder),
             "make a run of each folder inside the one given"},
            {"tag", 0, VALUE_PAIRS, "KEY=VALUE", FIELD(tags), "record a commit, a date or a machine; may be repeated"},

            {"repeat", 0, VALUE_COUNT, "N", FIELD(repeat), "which execution of the run this is (default: the next)"},
            {"rank", 0, VALUE_COUNT, "N", FIELD(rank), "which rank or node this is (default: the capture's own)"},
            {"format", 0, VALUE_CHOICE, FORMAT_CHOICES, FIELD(format), "read as this format, whatever the content"},
            {"replace", 0, VALUE_NONE, NULL, FIELD(replace),
             "replace the run's layer from this source, or else of this name"},
            {"recursive", 'r', VALUE_NONE, NULL, FIELD(recursive),
             "search folders inside folders, and name layers by their paths"},
            {"summary", 0, VALUE_NONE, NULL, FIELD(summary), "store only totals, and no single events"},
            {"salvage", 0, VALUE_NONE, NULL, FIELD(salvage), "import the sound records of a damaged capture"},
            {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "xctrace, ETW and perf: keep only this process"},
            {"toc", 0, VALUE_TEXT, "FILE", FIELD(toc), "xctrace: the recording's table of contents"},
            {"executable", 'e', VALUE_TEXT, "FILE", FIELD(executable), "stalls: the binary to resolve addresses with"},
            {"step-pattern", 0, VALUE_TEXT, "GLOB", FIELD(step_pattern),
             "the spans that are steps (default: ProfilerStep, or an annotation that repeats)"},
            {"communication", 0, VALUE_TEXT, "PATTERN", FIELD(communication),
             "kernels that match this regular expression communicate too"},

            {"jobs", 'j', VALUE_COUNT, "N", FIELD(jobs), "how many threads to use (default: one a core, up to 8)"},
        },
};
