#include "import/near_miss.h"

#include "base/json.h"
#include "import/folded.h"
#include "import/perf/lines.h"

enum { HEAD_BYTES = 4096, START_BYTES = 256 << 10 };

#define USE_PPROF "; convert it with `go tool pprof -proto PROGRAM FILE | tsdb import -`"
#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *advice;
} signatures[] = {
    {0, BYTES("SQLite format 3\0"),
     "this SQLite database is neither an Nsight Systems export nor a rocpd file; if it is a session, `tsdb merge` copies its layers and --db opens it"},
    {0, BYTES("NVIDIA Tegra Profiler Report"),
     "this is an Nsight Systems report; export it with `nsys export -t sqlite FILE`, and import that"},

    {0, BYTES("PK\3\4"), "this is a zip archive; unpack it with `unzip` and import what is inside"},
    {257, BYTES("ustar\0"), "this is a tar archive; unpack it with `tar xf` and import what is inside"},
    {257, BYTES("ustar  \0"), "this is a tar archive; unpack it with `tar xf` and import what is inside"},
    {0, BYTES("\3757zXZ\0"), "this is compressed with xz; use `xz -dc FILE | tsdb import -`"},
    {4, BYTES("1AY&SY"), "this is compressed with bzip2; use `bzip2 -dc FILE | tsdb import -`"},
    {0, BYTES("\x1f\x8b"), "this is compressed twice; use `gzip -dc FILE | tsdb import -`"},
    {0, BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), "this is a CPU profile of gperftools" USE_PPROF},
    {0, BYTES("heap profile: "), "this is a heap profile in pprof's older text" USE_PPROF},
    {0, BYTES("--- contention"), "this is a contention profile in pprof's older text" USE_PPROF},
    {0, BYTES("--- mutex:"), "this is a contention profile in pprof's older text" USE_PPROF},
    {0, BYTES("goroutine profile: total"), "this is a goroutine profile in pprof's older text" USE_PPROF},
    {0, BYTES("FLR\0"),
     "this is a Java Flight Recorder (JFR) file; fold it with async-profiler's `jfrconv --cpu -o collapsed FILE out.collapsed`, and import that"},
    {0, BYTES("\177ELF"),
     "this is a program; to resolve a stall log's addresses with it, use `tsdb import LOG --executable FILE`"},
};

/* An .etl file opens with a buffer whose first event is a system header: version 2, of type 1 or 2, marked 0xc0. */
static bool is_event_trace_log(const char *path, Text head) {
    enum { BUFFER_HEADER_BYTES = 72 };
    Text event = text_from(head, BUFFER_HEADER_BYTES);
    return text_ends(text_of(path), ".etl") || (event.length > 4 && event.bytes[0] == 2 && event.bytes[3] == '\xc0');
}

static const char *guess_binary(const char *path, Text head) {
    if (is_event_trace_log(path, head))
        return "this looks like a binary ETW log (.etl); turn it into text with `xperf -i trace.etl -a dumper > trace.csv`";
    if (head.length > 3 && head.bytes[0] && head.bytes[2] && !head.bytes[1] && !head.bytes[3])
        return "this looks like UTF-16 with no byte-order mark; use `iconv -f UTF-16LE -t UTF-8 FILE | tsdb import -`";
    if (text_contains(text_of(path), ".xplane.pb") ||
        (head.bytes[0] == '\n' &&
         (text_contains(text_before(head, 32), "/host:") || text_contains(text_before(head, 32), "/device:"))))
        return "this is an XSpace protobuf of JAX or TensorFlow; import the .trace.json.gz beside it, which jax.profiler writes as well";

    if (head.bytes[0] == '\n')
        return "this looks like a Perfetto protobuf trace; turn it into JSON with `traceconv json trace.pftrace trace.json`";
    return "this is binary data, not a capture; `tsdb import --help` lists the formats";
}

static bool is_binary(Text head) {
    for (size_t i = 0; i < head.length; i++)
        if ((unsigned char)head.bytes[i] < ' ' && !is_space(head.bytes[i]) && head.bytes[i] != '\033')
            return true;
    return false;
}

#define USE_XPERF "; export the .etl file with `xperf -i trace.etl -symbols -a dumper > trace.csv`"

/* Each is known by two of its headings. */
static const struct {
    const char *heading, *other_heading, *advice;
} tables[] = {
    {"SwapChainAddress", "ProcessID",
     "this is a PresentMon CSV, which has frame times but no samples, and which tsdb does not read"},
    {"Line #", "Count", "this is a table exported from Windows Performance Analyzer (WPA)" USE_XPERF},
    {"Line #", "Process", "this is a table exported from Windows Performance Analyzer (WPA)" USE_XPERF},
    {"Weight (in view)", "Process", "this is a table exported from Windows Performance Analyzer (WPA)" USE_XPERF},
    {"Exc %", "Inc %", "this is a CSV saved by PerfView" USE_XPERF},
    {"Event Name", "Time MSec", "this is a CSV saved by PerfView" USE_XPERF},
    {"Event Name", "Clock-Time", "this is a CSV written by tracerpt" USE_XPERF},
    {"Event Name", "Event ID", "this is a CSV written by tracerpt" USE_XPERF},
};

static const char *guess_table(Text headings) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (text_contains(headings, tables[i].heading) && text_contains(headings, tables[i].other_heading))
            return tables[i].advice;
    return NULL;
}

static const char *guess_profile(Text start) {
    if (text_contains(start, "# Overhead") || text_contains(start, "# Children"))
        return "this is the output of `perf report`; use " USE_PERF_SCRIPT;
    if (has_perf_frames(start))
        return "this looks like `perf script` with fields that tsdb does not read; use " USE_PERF_SCRIPT;
    if (text_starts(start, "Attaching ") && text_contains(start, "\n@"))
        return "this is the output of bpftrace; fold it with `stackcollapse-bpftrace.pl FILE | tsdb import -`";
    return NULL;
}

/* `start` is much more of the text than `head`. */
static const char *guess_text(Text head, Text start) {
    head = text_trim_start(head);
    if (!head.length)
        return "the file is empty";
    if (!text_starts(head, "{") && !text_starts(head, "[")) {
        const char *table = guess_table(text_take_until(&head, '\n'));
        return table ? table : guess_profile(start);
    }
    if (text_contains(head, "\"traceEvents\""))
        return NULL;
    if (text_contains(start, "Reactor stalled for"))
        return "this JSON is no trace, but it holds stall reports; import it with --format stalls";
    if (text_contains(head, "\"rocprofiler-sdk-tool\""))
        return "this is rocprofv3's own JSON; record with `rocprofv3 --output-format rocpd`, and import the database";

    if (text_contains(head, "\"qpc\""))
        return text_starts(head, "[")
                   ? "these ETW events are in a JSON array; put them one to a line with `jq -c '.[]' FILE | tsdb import -`"
                   : "these ETW events are pretty-printed; put them one to a line with `jq -c . FILE | tsdb import -`";
    if (text_starts(head, "["))
        return NULL;

    if (text_contains(head, "\"head\"") && text_contains(head, "\"functionName\""))
        return text_contains(head, "\"selfSize\"")
                   ? "this is a .heapprofile of V8, which tsdb does not read; `node --cpu-prof` records a .cpuprofile"
                   : "this is a .cpuprofile in the old nested layout; load it in DevTools and save it again";
    return NULL;
}

#define RECORD_PERF "`perf record -g PROGRAM`, then " USE_PERF_SCRIPT
#define RECORD_FOLDED "`py-spy record --format raw` or `rbspy record --format collapsed`"

static const char gecko[] =
    "this is a Gecko profile, of the Firefox Profiler or samply, and tsdb knows no faithful converter; record again with " RECORD_PERF;
static const char speedscope[] =
    "this is speedscope's JSON, and tsdb knows no faithful converter; import the profile that it was made from, or record again with "
    "`dotnet-trace collect --format Chromium`, " RECORD_FOLDED;
static const char execution_trace[] =
    "this JSON has no traceEvents: it looks like a PyTorch execution trace; save the profiler's own with `prof.export_chrome_trace(\"trace.json\")`";
static const char callgrind[] =
    "this is a callgrind or cachegrind profile, which has no whole stacks to convert; record again with " RECORD_PERF
    ", or with " RECORD_FOLDED;

/* Each is known by a top-level key, and part of a string somewhere in its value. */
static const struct {
    const char *key, *part, *advice;
} documents[] = {
    {"meta", "\"preprocessedProfileVersion\"", gecko},
    {"meta", "\"stackwalk\"", gecko},
    {"libs", "\"breakpadId\"", gecko},
    {"profile", "\"breakpadId\"", gecko},
    {"threads", "\"frameTable\"", gecko},
    {"threads", "\"stackTable\"", gecko},
    {"shared", "\"stringArray\"", gecko},
    {"$schema", "speedscope.app", speedscope},
    {"shared", "\"frames\"", speedscope},
    {"profiles", "\"startValue\"", speedscope},
    {"profiles", "\"endValue\"", speedscope},
    {"nodes", "[pytorch|profiler|execution_", execution_trace},
    {"nodes", "\"rf_id\"", execution_trace},
};

/* Looks through the first object only, so a log of JSON lines is safe. False if more text is needed. */
static bool judge_document(Text rest, const char **advice) {
    rest = text_trim_start(rest);
    Text key = NO_TEXT;
    int depth = text_take(&rest, "{");
    while (depth && rest.length) {
        char c = rest.bytes[0];
        if (c != '"') {
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
            rest = text_from(rest, 1);
            continue;
        }
        Text string = json_take_string(&rest);
        if (text_is(string, "\"traceEvents\"") || text_is(string, "\"callFrame\""))
            return true;
        if (depth == 1 && text_starts(text_trim_start(rest), ":"))
            key = text_inside(string, "\"", "\"");
        for (size_t i = 0; i < COUNT_OF(documents); i++)
            if (text_is(key, documents[i].key) && text_contains(string, documents[i].part)) {
                *advice = documents[i].advice;
                return true;
            }
    }
    return !depth;
}

/* The first line is optional, and so is each header but `events`. */
static bool is_callgrind(Text start) {
    static const char *const headers[] = {
        "version:", "creator:", "pid:", "thread:", "part:", "cmd:", "desc:", "positions:", "event:", "events:"};
    Text rest = start, line = NO_TEXT;
    while (rest.length && (!line.length || text_starts(line, "#") || text_starts(line, "====")))
        line = text_trim(text_take_until(&rest, '\n'));
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (text_starts(line, headers[i]))
            return text_starts(start, "# callgrind format") ||
                   ((text_starts(line, "events:") || text_contains(rest, "\nevents:")) &&
                    text_contains(start, "\nfn="));
    return false;
}

NearMiss guess_near_miss(const char *path, Input *input) {
    const char *document = NULL;
    if (!judge_document(input_peek(input, START_BYTES), &document))
        judge_document(input_peek(input, MAX_TOKEN_BYTES), &document);
    Text start = text_before(input_peek(input, START_BYTES), START_BYTES), head = text_before(start, HEAD_BYTES);
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        Text magic = {signatures[i].magic, signatures[i].length};
        if (text_equals(text_before(text_from(head, signatures[i].offset), magic.length), magic))
            return (NearMiss){signatures[i].advice, true, true};
    }
    if (document || is_callgrind(start))
        return (NearMiss){document ? document : callgrind, true, false};
    bool opens_like_text = text_starts(head, "{") || text_starts(head, "[") || text_starts(head, "<");
    bool wide = head.length > 1 && !head.bytes[1];
    if (is_binary(head) && (wide || !opens_like_text))
        return (NearMiss){guess_binary(path, head), false, true};
    const char *advice = guess_text(head, start);
    return (NearMiss){!advice && is_differential(input) ? DIFFERENTIAL_ADVICE : advice, false, false};
}
