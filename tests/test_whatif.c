/* Replays. */
#include "support.h"

#define RANGE(name, ts, dur) SPAN("user_annotation", name, 1, ts, dur, "")
#define SYNCHRONIZE(ts, dur) SPAN("cuda_runtime", "cudaStreamSynchronize", 1, ts, dur, "")
#define STREAM_8(name, ts, dur, id) SPAN("kernel", name, 8, ts, dur, "'device':0,'stream':8,'correlation':" #id)
#define LOADER "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"

/* The CPU queues 100 us of work, waits for it, and then works for 40 us itself. */
#define WAITING                                                                                                        \
    OP("mm", 0, 10)                                                                                                    \
    CALL(4, 1)                                                                                                         \
    KERNEL("gemm", 5, 100, 1)                                                                                          \
    OP("item", 10, 100)                                                                                                \
    SYNCHRONIZE(10, 97) SPAN("python_function", "train.py(3): augment", 1, 110, 30, "") OP("fill", 140, 10)

static const char *predict(const char *changes, const char *keys) {
    return pick(format("whatif t %s", changes), keys, "1");
}

static const struct {
    const char *events, *changes, *answer;
} replays[] = {
    {WAITING, "gpu=1", "150000|150000|compute-bound"},
    {WAITING, "op:mm=0.25", "150000|75000|CPU-bound"},
    {WAITING, "kernel:g*=2", "150000|250000|compute-bound"},
    {WAITING, "gpu=0.5 compute=0.5", "150000|75000|CPU-bound"},
    {WAITING, "gpu=0", "150000|55000|CPU-bound"},
    {WAITING, "host=0", "150000|100000|compute-bound"},
    {WAITING, "syncs=0", "150000|105000|compute-bound"},
    {WAITING, "op:fill=0", "150000|140000|compute-bound"},
    {WAITING, "frame:augment=0", "150000|120000|compute-bound"},
    {WAITING, "communication=0", "150000|150000|compute-bound"},
    /* A sync that did not have to wait does, once the GPU is slower. */
    {OP("mm", 0, 50) CALL(4, 1) KERNEL("k", 5, 10, 1) OP("item", 50, 10) SYNCHRONIZE(50, 2), "gpu=10",
     "60000|115000|compute-bound"},
    /* So does a launch after a wait for another stream, with no record of it. */
    {CALL(0, 1) STREAM_8("nccl", 1, 10, 1) SPAN("cuda_runtime", "cudaStreamWaitEvent", 1, 2, 1, "") CALL(20, 2)
         KERNEL("k", 21, 10, 2),
     "communication=10", "30000|110000|communication-bound"},
    {RANGE(LOADER, 0, 70) OP("stack", 60, 5) OP("a", 70, 30), "input=0", "100000|30000|CPU-bound"},
    {RANGE(LOADER, 0, 70) OP("stack", 60, 5) OP("a", 70, 30), "host=0", "100000|70000|input-bound"},
    {OP("forward", 0, 10) SPAN("cpu_op", "backward", 2, 12, 80, "") OP("update", 95, 5), "op:backward=0.5",
     "100000|60000|CPU-bound"},
    /* The GPU is behind from the start, yet the CPU needs 30 us a step. */
    {RANGE("ProfilerStep#1", 0, 30) CALL(1, 1) KERNEL("k", 5000, 40, 1) RANGE("ProfilerStep#2", 30, 30) CALL(31, 2)
         KERNEL("k", 5040, 40, 2),
     "gpu=0", "40000|30000|CPU-bound"},
};

LOOP_TEST(each_moment_moves_to_the_latest_of_its_causes, COUNT_OF(replays)) {
    import_events(replays[i].events);
    ck_assert_str_eq(predict(replays[i].changes, "before_ns after_ns bound_after"), replays[i].answer);
}

static void add_span(Buffer *out, const char *category, const char *name, int tid, int start, int end,
                     int correlation) {
    buffer_printf(out, "{'ph':'X','cat':'%s','name':'%s','pid':1,'tid':%d,'ts':%d,'dur':%d,'args':{", category, name,
                  tid, start, end - start);
    buffer_printf(out, tid >= 7 ? "'correlation':%d,'device':0,'stream':%d}}," : "'correlation':%d}},", correlation,
                  tid);
}

TEST(a_full_queue_holds_the_cpu_only_while_the_gpu_is_slow) {
    enum { DEPTH = 300, LAUNCHES = 1000, KERNEL_US = 100 };
    Buffer events = {0};
    for (int n = 0, now = 0; n < LAUNCHES; n++) {
        int start = now;
        now = n < DEPTH ? now + 2 : 2 + (n - DEPTH + 1) * KERNEL_US + 2;
        now = now < start + 2 ? start + 2 : now;
        add_span(&events, "cpu_op", "mm", 1, start, now, 0);
        add_span(&events, "cuda_runtime", "cudaLaunchKernel", 1, start, now, n + 1);
        add_span(&events, "kernel", "k", 7, 2 + n * KERNEL_US, 2 + (n + 1) * KERNEL_US, n + 1);
    }
    import_events(keep(&events));
    ck_assert_str_eq(predict("gpu=0", "before_ns after_ns"), "100002000|2000000");
}

TEST(a_prediction_says_what_it_cannot_know) {
    import_events(WAITING RANGE(LOADER, 150, 10) STREAM_8("nccl", 0, 1, 7));
    const char *text = run("tsdb whatif t gpu=0.5 memory=0 | tr '\\n' ' '");
    assert_has(text,
               "The capture has no copies or memsets. The capture would take 110 us, not 160 us: 50 us less (-31.");
    assert_has(text, "other ranks");
    assert_has(text, "loader's workers");
    assert_has(text, "large with Python frames");
}

TEST(mistakes_are_named) {
    import_events(WAITING);
    assert_fails("tsdb whatif t gpu", 2, "has no factor");
    const char *factors[] = {"-1", "fast", "", "nan", "inf", "1e9"};
    for (size_t n = 0; n < COUNT_OF(factors); n++)
        assert_fails(format("tsdb whatif t gpu=%s", factors[n]), 2, "a number from 0 to 1000");
    assert_fails("tsdb whatif t cpu=0", 2, "is none of gpu, compute");
    assert_fails("tsdb whatif t op=0", 2, "is none of");
    assert_fails("tsdb whatif t op:filling=0", 1, "the nearest are fill");
    assert_fails("tsdb whatif t kernel:mm=0", 1, "the nearest are gemm");
    run("tsdb import --summary t.json --db summary.db && tsdb import $SAMPLES/simulated-stalls.log.gz $SAMPLES/fused/* --run r");
    assert_fails("tsdb whatif t gpu=0 --db summary.db", 1, "summary");
    assert_fails("tsdb whatif r host=0", 1, "a replay is of one layer");
    run("tsdb import $SAMPLES/simulated-etw.jsonl.gz --name samples");
    assert_fails("tsdb whatif samples host=0", 1, "no ops or launches to replay");
}

/* Two threads and two streams. With `is_wild`, times obey no cause: kernels start before their calls, and overlap. */
static const char *random_program(uint64_t *seed, bool has_steps, bool is_wild) {
    Buffer out = {0};
    int now = 1000, free_at[2] = {0}, calls = 0;
    for (int step = 0; step < 4; step++) {
        int step_start = now;
        for (int n = 1 + random_below(seed, 12); n > 0; n--) {
            int thread = 1 + random_below(seed, 2), stream = random_below(seed, 2),
                start = now += random_below(seed, 3) * random_below(seed, 40);
            int call = now += random_below(seed, 9), kind = calls ? random_below(seed, 6) : 5;
            now = (kind == 0 && free_at[stream] > now ? free_at[stream] : now) + 1 + random_below(seed, 5);
            add_span(&out, "cuda_runtime",
                     kind == 0   ? "cudaStreamSynchronize"
                     : kind == 1 ? "cudaStreamWaitEvent"
                                 : "cudaLaunchKernel",
                     thread, call, now, ++calls);
            if (kind > 1) {
                int begins = (now > free_at[stream] ? now : free_at[stream]) +
                             (is_wild ? random_below(seed, 90) - 60 : random_below(seed, 4));
                begins += random_below(seed, 30) ? 0 : 2000;
                free_at[stream] = begins + random_below(seed, 4) * random_below(seed, 60);
                add_span(&out, "kernel", stream ? "nccl" : "gemm", 7 + stream, begins, free_at[stream], calls);
            }
            add_span(&out, "cpu_op", n % 2 ? "mm" : "add", thread, start, now += random_below(seed, 5), 0);
            now -= is_wild ? random_below(seed, 12) : 0;
        }
        now = (now > step_start ? now : step_start) + 1;
        if (has_steps)
            add_span(&out, "user_annotation", format("ProfilerStep#%d", step), 1, step_start, now, 0);
    }
    return keep(&out);
}

static long long after(const char *changes) {
    return strtoll(predict(changes, "after_ns"), NULL, 10);
}

LOOP_TEST(the_path_adds_up_and_replays_keep_to_their_bounds, 32) {
    uint64_t seed = 1 + (uint64_t)i;
    bool has_steps = i % 2;
    import_events(random_program(&seed, has_steps, i % 4 >= 2));
    const char *length =
        rows("SELECT max(start_ns + duration_ns) - min(start_ns) FROM (SELECT start_ns, duration_ns FROM launches"
             " UNION ALL SELECT start_ns, duration_ns FROM intervals WHERE category <> 'cuda_runtime')");
    assert_rows("SELECT sum(duration_ns) FROM critical_path", length);
    const char *recorded = has_steps ? rows("SELECT CAST(round(value) AS INTEGER) FROM step_times") : length;
    ck_assert_str_eq(predict("gpu=1", "before_ns after_ns"), format("%s|%s", recorded, recorded));
    const char *subjects[] = {"gpu", "host", "syncs", "communication", "op:mm"};
    for (size_t n = 0; n < COUNT_OF(subjects); n++) {
        long long halved = after(format("%s=0.5", subjects[n]));
        ck_assert_int_le(halved, strtoll(recorded, NULL, 10));
        ck_assert_int_le(after(format("%s=0", subjects[n])), has_steps ? strtoll(recorded, NULL, 10) : halved);
    }
}
