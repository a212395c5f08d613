/* The work of every view and report section grows no faster than the layer, whichever way that grows. */
#include "analysis/report.h"
#include "support.h"

enum { SMALL = 60, FACTOR = 5, ALLOWED_FACTOR = 6 };

/* Each is written once for every n, with that for each @. `apart` is what differs, or 1 for what they all share. */
typedef struct {
    const char *opening, *item, *closing;
} Shape;

#define X(category, name, tid, ts, dur, args)                                                                          \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':1,'tid':" tid ",'ts':@" ts ",'dur':" dur ",'args':{" args  \
    "}},"
// clang-format off
#define TRACE_ITEM(apart)                                                                                              \
    X("user_annotation", "ProfilerStep#@", apart, "00", "99", "")                                                      \
    X("python_function", "nn.Module: M" apart "_@", apart, "01", "90", "")                                             \
    X("python_function", "a.py(1): f" apart, apart, "02", "80", "")                                                    \
    X("cpu_op", "op" apart, apart, "03", "70", "'Input Dims':[[" apart ",2]]")                                         \
    X("cuda_runtime", "cudaLaunchKernel", apart, "04", "1", "'correlation':@")                                         \
    X("cuda_runtime", "cudaStreamSynchronize", apart, "06", "60", "")                                                  \
    X("kernel", "nccl" apart, "7" apart, "10", "5", "'correlation':@,'device':" apart ",'stream':" apart)              \
    X("gpu_memcpy", "copy" apart, "8" apart, "20", "5", "'bytes':4,'device':" apart)                                   \
    "{'ph':'i','name':'[memory]','ts':@,'args':{'Bytes':1,'Device Id':" apart "}},{'ph':'C','name':'c','ts':@,'args':{'v':1}},"
// clang-format on

#define ETW_ITEM(pid, tid)                                                                                             \
    "{'pid':" pid ",'event':'SampledProfile','qpc':@0,'data':{'ThreadId':" tid ",'Processor':@,'Symbol':'m@!f@'}}\n"   \
    "{'pid':" pid ",'event':'Frame','qpc':@1,'data':{'Kind':'k" tid "','QPCFrequency':1000}}\n"                        \
    "{'pid':" pid ",'event':'Frame','qpc':@2,'data':{'Kind':'k" tid "','QPCFrequency':1000}}\n"                        \
    "{'pid':" pid ",'event':'Frame','qpc':@3,'data':{'Kind':'k" tid "','QPCFrequency':1000}}\n"                        \
    "{'pid':" pid ",'event':'Frame','qpc':@8,'data':{'Kind':'k" tid "','QPCFrequency':1000}}\n"                        \
    "{'pid':" pid ",'event':'Snapshot','qpc':@2,'data':{'CoreId':" tid ",'n':@}}\n"                                    \
    "{'pid':" pid ",'event':'SampledProfile','qpc':@9,'data':{'ThreadId':" tid "}}\n"
#define COLUMN(type) "<col><mnemonic>" type "</mnemonic><engineering-type>" type "</engineering-type></col>"
#define GPU_TABLE                                                                                                      \
    "<trace-query-result><node><schema name='metal-gpu-intervals'>" COLUMN("start-time") COLUMN("duration")            \
        COLUMN("gpu-channel-name") COLUMN("gpu-state") COLUMN("metal-command-buffer-id") "</schema>"
#define GPU_ROW(channel)                                                                                               \
    "<row><start-time>@0</start-time><duration>15</duration><gpu-channel-name>c" channel "</gpu-channel-name>"         \
    "<gpu-state>Active</gpu-state><metal-command-buffer-id>@</metal-command-buffer-id></row>"

static const Shape shapes[] = {
    {"[", TRACE_ITEM("@"), ""},
    {"[", TRACE_ITEM("1"), ""},
    {"", ETW_ITEM("@", "@"), ""},
    {"", ETW_ITEM("1", "@"), ""},
    {"", ETW_ITEM("1", "1"), ""},
    {GPU_TABLE, GPU_ROW("@"), "</node></trace-query-result>"},
    {GPU_TABLE, GPU_ROW("1"), "</node></trace-query-result>"},
    {"", "Reactor stalled for @ ms on shard @. Backtrace: 0x@ 0x1@ 0xf\n", ""},
    {"",
     "ds4: stage-counter cb=@ stages=1 dropped=0 resolved=1 ns_per_tick=1 cb_ms=1\n"
     "ds4: stage-counter cb=@ stage=0 valid=1 start=@000 end=@500 ms=0.0005 qwen_dispatches=@ first=a last=b\n",
     ""},
};

static void import_shape(const Shape *shape, int count, const char *db) {
    Buffer capture = {0};
    buffer_add_string(&capture, shape->opening);
    for (int n = 1; n <= count; n++)
        for (Text rest = text_of(shape->item); rest.length;) {
            buffer_add(&capture, text_take_until(&rest, '@'));
            if (rest.length)
                buffer_add_integer(&capture, n);
        }
    write_json("t", format("%s%s", keep(&capture), shape->closing));
    run(format("for rank in 0 1; do tsdb import --db %s --run r --rank $rank t; done && tsdb import --db %s --run s t",
               db, db));
}

static void check_growth(const char *name, const char *sql, Buffer *too_costly) {
    int small = work_of("small.db", sql), large = work_of("large.db", sql);
    if (large > ALLOWED_FACTOR * small)
        buffer_printf(too_costly, "%s: %d to %d; ", name, small, large);
}

static void check_report_sections(Buffer *too_costly) {
    Session session;
    Report report = {0};
    Error error;
    ReportOptions options = {.top = NO_NUMBER, .for_page = true};
    ck_assert(session_open(&session, "small.db", SESSION_READ, &error) &&
              report_build(&session, &(LayerIds){&(int64_t){1}, 1, 1}, &options, &report, &error));
    for (Index i = 0; i < report.sections.count; i++) {
        Section *section = &report.sections.items[i];
        if (section->sql.length)
            check_growth(format("section %.*s", QUOTED(section->key)), buffer_string(&section->sql), too_costly);
    }
    report_free(&report);
    session_close(&session);
}

LOOP_TEST(work_is_linear_in_the_size_of_a_layer, COUNT_OF(shapes)) {
    import_shape(&shapes[i], SMALL, "small.db");
    import_shape(&shapes[i], SMALL * FACTOR, "large.db");
    Buffer too_costly = {0};
    for (Text views = text_of(rows_of("small.db", "SELECT name FROM _views")); views.length;) {
        Text view = text_take_word(&views);
        check_growth(format("%.*s", QUOTED(view)), format("SELECT * FROM %.*s", QUOTED(view)), &too_costly);
    }
    check_report_sections(&too_costly);
    check_growth("children", "SELECT (SELECT count(*) FROM intervals WHERE parent_id = p.id) FROM intervals p",
                 &too_costly);
    ck_assert_str_eq(keep(&too_costly), "");
}
