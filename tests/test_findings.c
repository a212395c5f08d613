/* Each rule has a capture in which it must fire, and one like it in which it must not. */
#include "support.h"

#define LOADER "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"
#define ELEMENTWISE "at::native::vectorized_elementwise_kernel"
#define H100 "'deviceProperties':[{'name':'NVIDIA H100 80GB HBM3'}],"

/* A training loop, in microseconds. Each step loads, runs the user's own code, allocates, copies, launches and waits.
 */
typedef struct {
    int launches, host, gpu, loader, python, allocating, first_allocating, copy, collective;
    bool syncs, is_pinned, hides_collective, alternates;
    const char *kernel, *inputs;
} Loop;

typedef struct {
    Buffer out;
    int now, free_at, calls;
} Machine;

static void add_span(Machine *machine, const char *category, const char *name, int tid, int start, int end,
                     const char *args) {
    buffer_printf(
        &machine->out,
        "{'ph':'X','cat':'%s','name':'%s','pid':1,'tid':%d,'ts':%d,'dur':%d,'args':{%s'correlation':%d,'device':0,'stream':%d}},",
        category, name, tid, start, end - start, args ? args : "", machine->calls, tid);
}

static void work(Machine *machine, const char *category, const char *name, int length) {
    machine->calls++;
    if (length)
        add_span(machine, category, name, 1, machine->now, machine->now + length, NULL);
    machine->now += length;
}

static void launch(Machine *machine, const Loop *loop, const char *op, const char *category, const char *name,
                   int length) {
    int start = machine->now;
    machine->now += loop->host;
    work(machine, "cuda_runtime", "cudaLaunchKernel", 2);
    add_span(machine, "cpu_op", op, 1, start, machine->now, loop->inputs);
    start = machine->now > machine->free_at ? machine->now : machine->free_at;
    add_span(machine, category, name, 7, start, machine->free_at = start + length, NULL);
}

static void run_step(Machine *machine, const Loop *loop, int step) {
    int start = machine->now;
    work(machine, "user_annotation", LOADER, loop->loader);
    work(machine, "python_function", "train.py(9): augment", loop->python);
    work(machine, "cuda_runtime", "cudaMalloc", step ? loop->allocating : loop->first_allocating + loop->allocating);
    if (loop->copy)
        launch(machine, loop, "aten::copy_", "gpu_memcpy",
               loop->is_pinned ? "Memcpy HtoD (Pinned -> Device)" : "Memcpy HtoD (Pageable -> Device)", loop->copy);
    if (loop->hides_collective) {
        work(machine, "cuda_runtime", "cudaLaunchKernel", 2);
        add_span(machine, "kernel", "ncclKernel", 8, machine->now, machine->now + loop->collective, NULL);
    }
    for (int n = 0; n < loop->launches; n++)
        launch(machine, loop, loop->kernel && !(loop->alternates && n % 2) ? "aten::add" : "aten::mm", "kernel",
               loop->kernel && !(loop->alternates && n % 2) ? loop->kernel : "gemm", loop->gpu);
    if (loop->collective && !loop->hides_collective)
        launch(machine, loop, "nccl:all_reduce", "kernel", "ncclKernel", loop->collective);
    if (loop->syncs) {
        int before = machine->now;
        work(machine, "cuda_runtime", "cudaStreamSynchronize",
             (machine->free_at > before ? machine->free_at - before : 0) + 2);
        add_span(machine, "cpu_op", "aten::item", 1, before, machine->now, NULL);
    }
    add_span(machine, "user_annotation", format("ProfilerStep#%d", step), 1, start, machine->now, NULL);
}

static void import_loop(const Loop *loop, int steps, const char *flags) {
    Machine machine = {0};
    for (int step = 0; step < steps; step++)
        run_step(&machine, loop, step);
    machine.out.length--;
    write_json("t.json", format("{" H100 "'traceEvents':[%s]}", keep(&machine.out)));
    run(format("tsdb import --replace t.json %s", flags));
}

#define BUSY .launches = 4, .host = 8, .gpu = 1000
#define PRODUCT(type, size) "'Input Dims':[[4096,4096],[4096," #size "]],'Input type':['" type "','" type "'],"

static const struct {
    const char *rule, *answer;
    Loop fires, does_not;
} rules[] = {
    {"launch_overhead", "|1800", {.launches = 100, .host = 18, .gpu = 2}, {.launches = 100, .host = 18, .gpu = 50}},
    {"sync", "aten::item|1012", {BUSY, .python = 1000, .syncs = true}, {BUSY, .syncs = true}},
    {"input", LOADER "|2040", {BUSY, .loader = 6000}, {BUSY, .loader = 3000}},
    {"communication",
     "nccl:all_reduce|2000",
     {BUSY, .collective = 2000},
     {BUSY, .collective = 2000, .hides_collective = true}},
    {"python", "train.py(9): augment|2040", {BUSY, .python = 6000}, {BUSY, .python = 3000}},
    {"fusion", "aten::add|3000", {BUSY, .kernel = ELEMENTWISE}, {BUSY, .kernel = ELEMENTWISE, .alternates = true}},
    {"allocation", "cudaMalloc|2040", {BUSY, .allocating = 6000}, {BUSY, .first_allocating = 60000}},
    {"pageable_copy",
     "Memcpy HtoD (Pageable -> Device)|2000",
     {BUSY, .copy = 2000},
     {BUSY, .copy = 2000, .is_pinned = true}},
    /* At an H100's peak, the product takes 139 us. */
    {"below_peak",
     "aten::mm|3444",
     {BUSY, .inputs = PRODUCT("c10::Half", 4095)},
     {.launches = 4, .host = 8, .gpu = 200, .inputs = PRODUCT("c10::Half", 4096)}},
    {"op", "aten::mm|3960", {BUSY}, {BUSY, .loader = 9000}},
};

LOOP_TEST(a_rule_fires_only_where_its_change_would_help, COUNT_OF(rules)) {
    const char *sql = format("SELECT subject, saving_ns / 1000 FROM findings WHERE rule = %Q", rules[i].rule);
    import_loop(&rules[i].fires, 6, "");
    assert_rows(sql, rules[i].answer);
    assert_rows("SELECT sum(percent) <= 100, min(percent) >= 2, max(instr(message, advice)) > 0 FROM findings",
                "1|1|1");
    import_loop(&rules[i].does_not, 6, "");
    assert_rows(sql, "");
}

TEST(an_op_below_the_peak_gets_the_advice_that_fits) {
    import_loop(&(Loop){BUSY, .inputs = PRODUCT("c10::Half", 4095)}, 3, "");
    assert_has(rows("SELECT advice FROM findings"), "multiples of 8");
    import_loop(&(Loop){.launches = 4, .host = 8, .gpu = 2500, .inputs = PRODUCT("float", 4096)}, 3, "");
    assert_has(rows("SELECT advice FROM findings"), "float32 without tensor cores");
}

TEST(the_opening_steps_of_a_long_trace_stand_for_it) {
    import_loop(&(Loop){.launches = 100, .host = 18, .gpu = 2}, 200, "");
    assert_rows("SELECT rule, saving_ns FROM findings", "launch_overhead|1800000");
    ck_assert_str_eq(pick("whatif t host=0", "before_ns after_ns", "1"), "2000000|200000");
}

/* `slow` says which of 550,000 calls take 7 us, not 1. The others' op takes 2 us each time. */
static const char *findings_of_a_million_spans(const char *slow) {
    run(format(
        "awk 'BEGIN { print \"[\"; event = \"{\\\"ph\\\":\\\"X\\\",\\\"cat\\\":\\\"cpu_op\\\",\\\"name\\\":\\\"%%s\\\",\\\"ts\\\":%%d,\\\"dur\\\":%%d},\\n\";"
        " for (i = 0; i < 550000; i++) { us = %s ? 7 : 1; printf event event, \"a\", t, us, \"b\", t + us, 2; t += us + 2 } }'"
        " | tsdb import --summary --replace --name t -",
        slow));
    return rows("SELECT subject, round(saving_ns / 1e6) FROM findings WHERE rule = 'op' AND place = 1");
}

LOOP_TEST(the_start_of_a_huge_trace_with_no_steps_stands_for_it_only_if_it_is_like_the_rest, 2) {
    ck_assert_str_eq(findings_of_a_million_spans(i ? "i >= 275000" : "i % 2"), "a|2200.0");
}

TEST(every_format_opens_with_the_same_findings) {
    import_loop(&(Loop){BUSY, .collective = 2000}, 4, "--run r");
    const char *first = "1. aten::mm costs up to 3.95 ms a step (66%) on the GPU, in 4 launches";
    assert_has(run("tsdb report | sed -n 2p"), "A step takes 6 ms, and is compute-bound.");
    const char *outputs[] = {"| sed -n 3p", "--format markdown | sed -n 5p", "--format json | sed -n 3p",
                             "--format csv | sed -n 2p", "--format html"};
    for (size_t n = 0; n < COUNT_OF(outputs); n++)
        assert_has(run(format("tsdb report %s", outputs[n])), first + strlen("1. "));
    run("tsdb import --summary --db summary.db t.json");
    ck_assert_str_eq(rows_of("summary.db", "SELECT message FROM findings"), rows("SELECT message FROM findings"));
    import_loop(&(Loop){BUSY, .collective = 4000}, 4, "--run r --name second");
    assert_rows("SELECT saving_ns FROM run_findings WHERE rule = 'communication'", "3000000");
    assert_has(run("tsdb report r"), "cost up to 3 ms a step (43%)");
}

static const struct {
    const char *stacks, *findings;
} profiles[] = {
    {"main;build;malloc;_int_malloc 70\nmain;draw 29\nmain;tiny 1\n",
     "function|build|70.0|Allocate less there: reuse buffers, or reserve their room at once.\n"
     "function|draw|29.0|Make it cheaper, or have main call it less."},
    {"(root);(idle) 900\n(root);(program) 50\n(root);tick 50\n",
     "function|tick|50.0|Make it cheaper, or call it less."},
    {"0x1234;0x99 10\n", "unresolved|<unresolved>|100.0|Record a build that has its symbols, to name it."},
};

LOOP_TEST(samples_are_charged_to_the_programs_own_function, COUNT_OF(profiles)) {
    write_file("p.folded", profiles[i].stacks);
    run("tsdb import p.folded");
    assert_rows("SELECT rule, subject, percent, advice FROM findings ORDER BY place", profiles[i].findings);
}

/* A worker spins throughout, and with `is_slow` one frame compiles a shader. */
static void import_frames(bool is_slow) {
    Buffer lines = {0};
    for (int frame = 0, now = 0; frame < 20; frame++) {
        buffer_printf(&lines, "{'pid':1,'event':'Frame','qpc':%d,'data':{'Kind':'Present','QPCFrequency':1000}}\n",
                      now);
        for (int ms = 0; ms < (is_slow && frame == 9 ? 50 : 10); ms++, now++)
            for (int thread = 1; thread <= 3; thread++)
                buffer_printf(&lines,
                              "{'pid':1,'event':'SampledProfile','qpc':%d,'data':{'ThreadId':%d,'Symbol':'g!%s'}}\n",
                              now, thread,
                              thread > 1 ? "Spin"
                              : ms < 10  ? "Draw"
                                         : "Compile");
    }
    write_json("frames", keep(&lines));
    run("tsdb import --replace frames");
}

TEST(a_slow_frame_is_blamed_on_what_ran_more_than_usual) {
    import_frames(true);
    assert_rows("SELECT rule, subject, saving_ns FROM findings WHERE place = 1", "slow_frame|g!Compile|40000000");
    import_frames(false);
    assert_rows("SELECT DISTINCT rule FROM findings", "function");
}

#define PLAIN(name, tid, ts, dur, args) SPAN("", name, tid, ts, dur, args)
#define ASYNC(id)                                                                                                      \
    "{'ph':'b','cat':'a','name':'PROMISE','id':" #id ",'pid':1,'ts':0},{'ph':'e','cat':'a','name':'PROMISE','id':" #id \
    ",'pid':1,'ts':100},"

static const struct {
    const char *events, *findings;
} traces[] = {
    {PLAIN("ExecuteCompiler", 1, 0, 100, "") PLAIN("Source", 1, 0, 50, "'detail':'c:\\\\regex'")
         PLAIN("Source", 1, 1, 40, "'detail':'bits'") PLAIN("InstantiateClass", 1, 50, 10, "'detail':'map<int>'")
             PLAIN("InstantiateClass", 1, 60, 10, "'detail':'map<char>'") PLAIN("OptFunction", 1, 80, 5, "'detail':'f'")
                 PLAIN("Total ExecuteCompiler", 2, 0, 100, "") PLAIN("Total Source", 3, 0, 50, ""),
     "header|c:\\regex|50\ntemplate|map<>|20\nfunction|f|5"},
    {PLAIN("Source", 1, 0, 50, "'detail':'regex'") PLAIN("Total Source", 3, 0, 40, ""),
     "span|Source|50\nspan|Total Source|40"},
    {SPAN("critical path component", "action \\u0027Linking a\\u0027", 1, 0, 60, "")
         PLAIN("Compiling b", 2, 0, 100, ""),
     "build_action|Linking a|60"},
    {PLAIN("tick", 1, 0, 30, "") ASYNC(1) ASYNC(2) ASYNC(3), "span|tick|30"},
};

LOOP_TEST(a_trace_with_no_ops_names_what_its_author_would, COUNT_OF(traces)) {
    import_events(traces[i].events);
    assert_rows("SELECT rule, subject, saving_ns / 1000 FROM findings ORDER BY place", traces[i].findings);
}

TEST(async_spans_and_clangs_sums_are_not_added_up_as_work) {
    import_events(ASYNC(1) ASYNC(2) ASYNC(3) PLAIN("Total ExecuteCompiler", 2, 0, 100, ""));
    ck_assert_str_eq(run("tsdb report --section spans --format csv | sed 1d"), "spans,t,PROMISE,3,100000\n");
}

TEST(logs_and_gpu_intervals_have_findings) {
    import_samples();
    assert_rows(
        "SELECT layer, rule FROM findings WHERE place = 1 AND layer IN ('simulated-metal', 'simulated-stalls', 'simulated-gpu-intervals') ORDER BY 1",
        "simulated-gpu-intervals|encoder\nsimulated-metal|encoder\nsimulated-stalls|unresolved");
    write_file("quiet", "INFO  2024-01-01 00:00:00,000 [shard 0] init - started\n");
    run("tsdb import --format stalls quiet");
    assert_has(run("tsdb report quiet | sed -n 2p"), "the log has no stalls");
}
