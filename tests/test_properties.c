/* What must hold for any capture, tried on seeded random ones. */
#include <stdio.h>

#include "cli/cli.h"
#include "import/chrome/reader.h"
#include "support.h"

enum { SEEDS = 12, EVENTS = 120, HORIZON = 400, THREADS = 3 };

typedef struct {
    const char *events[EVENTS];
    bool busy[2 * THREADS][2 * HORIZON]; /* By tid and microsecond. Those from THREADS on are streams. */
    int gpu_us;
} Trace;

/* Names follow from times, so that which of two equal spans comes first cannot matter. */
static void make_trace(Trace *trace, uint64_t seed) {
    static const char *const categories[] = {"cpu_op", "cuda_runtime", "kernel"};
    *trace = (Trace){0};
    for (int n = 0; n < EVENTS; n++) {
        int role = n % 3, tid = random_below(&seed, THREADS) + (role == 2 ? THREADS : 0);
        int start = 1 + random_below(&seed, HORIZON), length = random_below(&seed, role == 1 ? 3 : 60);
        const char *id = random_below(&seed, 8) ? format("\"correlation\":%d,", n / 3) : "";
        trace->events[n] = format(
            "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"n%d}, {\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"args\":{%s\"x\":[{},{\"ph\":\"i\"}]}}",
            categories[role], length % 5, tid, start, length, id);
        memset(&trace->busy[tid][start], true, (size_t)length);
        trace->gpu_us += role == 2 ? length : 0;
    }
}

static void write_trace(const Trace *trace, const char *path) {
    Buffer json = {0};
    for (int n = 0; n < EVENTS; n++)
        buffer_printf(&json, "%s%s", n ? ",\n" : "{\"traceEvents\":[", trace->events[n]);
    write_file(path, format("%s],\"after\":[{},{\"ph\":\"i\"}]}", keep(&json)));
}

static int busy_us(const Trace *trace, int first_tid, int last_tid) {
    int total = 0;
    for (int time = 0; time < 2 * HORIZON; time++) {
        bool any = false;
        for (int tid = first_tid; tid <= last_tid; tid++)
            any |= trace->busy[tid][time];
        total += any;
    }
    return total;
}

LOOP_TEST(covered_time_is_the_brute_force_union_and_gpu_time_adds_up, SEEDS) {
    Trace trace;
    make_trace(&trace, (uint64_t)i);
    write_trace(&trace, "t.json");
    run("tsdb import t.json && tsdb check");
    for (int tid = 0; tid < 2 * THREADS; tid++)
        assert_rows(format("SELECT covered_ns / 1000 FROM covered_time WHERE tid = %d", tid),
                    format("%d", busy_us(&trace, tid, tid)));
    assert_rows("SELECT busy_ns / 1000 FROM gpu_summary", format("%d", busy_us(&trace, THREADS, 2 * THREADS - 1)));
    assert_rows(
        "SELECT ((SELECT sum(gpu_time_ns) FROM ops) + (SELECT sum(duration_ns) FROM kernel_ops WHERE op_name IS NULL)) / 1000",
        format("%d", trace.gpu_us));
}

static const char *answers(const char *db) {
    return rows_of(
        db,
        "SELECT tid, category, name, start_ns, duration_ns, depth, self_ns FROM interval_details ORDER BY 1, 2, 3, 4, 5, 6;"
        "SELECT op_name, method, duration_ns, delay_ns FROM kernel_ops ORDER BY 1, 2, 3, 4;"
        "SELECT name, calls, self_cpu_time_ns, gpu_time_ns, total_gpu_time_ns FROM ops ORDER BY 1; SELECT metadata FROM layers");
}

LOOP_TEST(event_order_changes_nothing, SEEDS) {
    Trace trace;
    uint64_t seed = (uint64_t)i;
    make_trace(&trace, seed);
    write_trace(&trace, "t.json");
    for (int n = EVENTS; n > 1; n--) {
        const char **other = &trace.events[random_below(&seed, n)], *held = *other;
        *other = trace.events[n - 1];
        trace.events[n - 1] = held;
    }
    write_trace(&trace, "shuffled.json");
    run("tsdb import t.json && tsdb import --db other.db shuffled.json");
    ck_assert(strcmp(answers("session.db"), answers("other.db")) == 0);
}

LOOP_TEST(chunk_boundaries_and_threads_change_nothing, SEEDS) {
    Trace trace;
    make_trace(&trace, (uint64_t)i);
    trace.events[7] = "{\"ph\":\"X\",\"name\":\"C:\\Users\\new\",\"ts\":1,\"dur\":1,\"args\":{\"loss\":NaN}}";
    write_trace(&trace, "t.json");
    run("tsdb import --jobs 1 t.json");
    chrome_chunk_bytes = 1 + (size_t)(i * i * i);
    char *words[] = {"tsdb", "import", "--db", "other.db", "--jobs", i % 2 ? "4" : "1", "t.json"};
    ck_assert(freopen("said", "w", stdout) && freopen("said", "a", stderr));
    ck_assert_int_eq(cli_main(COUNT_OF(words), words), 0);
    const char *everything =
        "SELECT * FROM interval_details; SELECT * FROM launches; SELECT * FROM import_notes; SELECT metadata FROM layers";
    ck_assert(strcmp(rows(everything), rows_of("other.db", everything)) == 0);
}

LOOP_TEST(stack_weights_add_up_to_the_stalled_time, SEEDS) {
    uint64_t seed = (uint64_t)i;
    Buffer log = {0};
    int total = 0;
    for (int shard = 0; shard < 30; shard++) {
        int ms = 10 + random_below(&seed, 50);
        for (int reports = 1 + random_below(&seed, 4); reports--; ms *= reports ? 2 : 1) {
            buffer_printf(&log, "Reactor stalled for %d ms on shard %d. Backtrace:", ms, shard);
            for (int depth = random_below(&seed, 6); depth--;)
                buffer_printf(&log, " 0x%d", 1 + random_below(&seed, 4));
            buffer_add_string(&log, " 0xff\n");
            total += reports ? 0 : ms;
        }
    }
    write_file("t.log", keep(&log));
    run("tsdb import t.log");
    assert_rows(
        "SELECT stalls, total_ms, (SELECT sum(weight) FROM folded_stacks), (SELECT sum(total_ms) FROM stall_edges WHERE callee IS NULL) FROM stall_summary",
        format("30|%d|%d|%d", total, total, total));
}

TEST(a_folder_gives_the_same_session_on_any_number_of_threads) {
    run("tsdb import --jobs 1 \"$SAMPLES\" \"$SAMPLES/fused\" && tsdb import --jobs 5 --db other.db \"$SAMPLES\" \"$SAMPLES/fused\"");
    const char *everything = rows(
        "SELECT group_concat('SELECT * FROM ' || name, ';') FROM sqlite_master WHERE type = 'table' AND name <> 'layers'");
    ck_assert(strcmp(rows(everything), rows_of("other.db", everything)) == 0);
}

/* Ops, annotations, waits and launches at random, overlapping as no real program's would. */
LOOP_TEST(the_critical_path_adds_up_to_the_wall_time, 4 * SEEDS) {
    static const char *const kinds[][2] = {{"cpu_op", "op"},
                                           {"user_annotation", "ProfilerStep#1"},
                                           {"user_annotation", "enumerate(DataLoader)#x"},
                                           {"kernel", "nccl"},
                                           {"kernel", "k"},
                                           {"gpu_memcpy", "Memcpy DtoH"},
                                           {"cuda_runtime", "cudaLaunchKernel"},
                                           {"cuda_runtime", "cudaMemcpyAsync"},
                                           {"cuda_runtime", "cudaDeviceSynchronize"}};
    enum { FIRST_LAUNCH = 3, FIRST_CALL = 6 };
    uint64_t state = (uint64_t)i + 1;
    Buffer events = {0};
    int first = 500, last = 501;
    buffer_add_string(&events, OP("op", 500, 1));
    for (int count = 1 + random_below(&state, 80); count > 0; count--) {
        int kind = random_below(&state, COUNT_OF(kinds)), start = random_below(&state, 1000);
        int length = random_below(&state, 4) ? random_below(&state, 150) : 0, tid = 1 + random_below(&state, 3);
        buffer_printf(&events,
                      "{'ph':'X','cat':'%s','name':'%s','pid':%d,'tid':%d,'ts':%d,'dur':%d,'args':{'correlation':%d}},",
                      kinds[kind][0], kinds[kind][1], kind < FIRST_LAUNCH || kind >= FIRST_CALL, tid, start, length,
                      1 + random_below(&state, 12));
        first = kind < FIRST_CALL && start < first ? start : first;
        last = kind < FIRST_CALL && start + length > last ? start + length : last;
    }
    import_events(keep(&events));
    assert_rows("SELECT sum(duration_ns), min(duration_ns) > 0 FROM critical_path",
                format("%d|1", 1000 * (last - first)));
    assert_rows("SELECT total(duration_ns) = (SELECT total(idle_ns) FROM gpu_summary) FROM gpu_gaps", "1");
}
