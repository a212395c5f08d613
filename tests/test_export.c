#include "support.h"

static const char *const contents[] = {
    "kind, pid, tid, process_name, track_name, depth, category, name, start_ns, duration_ns, self_ns, args FROM interval_details",
    "pid, tid, category, kernel_name, start_ns, duration_ns, args FROM launch_details",
    "kernel_name, op_name, method, duration_ns, delay_ns, input_shapes FROM kernel_ops",
    "op_name, calls, cpu_ns, self_cpu_ns, gpu_ns, total_gpu_ns FROM op_summary",
    "phase, pid, tid, category, name, time_ns, event_id, args FROM point_details",
};

static const char *const traces[] = {
    "$SAMPLES/simulated-cuda.json.gz", "$SAMPLES/node-timers.json.gz",    "$SAMPLES/fused/fused-1.json.gz",
    "$CASES/chrome/lost-time.json",    "$CASES/chrome/no-ids.json",       "$CASES/chrome/begin-end.json",
    "$CASES/chrome/windows-path.json", "$CASES/chrome/text-numbers.json",
};

LOOP_TEST(a_chrome_layer_survives_the_round_trip, COUNT_OF(traces)) {
    run(format("tsdb import \"%s\" --name t && tsdb export t --format chrome | tsdb import --db again.db --name t -",
               traces[i]));
    for (size_t n = 0; n < COUNT_OF(contents); n++) {
        write_file("q.sql", format("SELECT %s", contents[n]));
        run("tsdb query --format csv < q.sql | sort > first; tsdb query --db again.db --format csv < q.sql | sort > second; test -s first && diff first second");
    }
    ck_assert_str_eq(rows_of("again.db", "SELECT rank, metadata FROM layers"),
                     rows("SELECT rank, metadata FROM layers"));
}

TEST(a_window_keeps_the_spans_that_reach_into_it) {
    import_events(OP("before", 1000, 10) OP("into", 1015, 10) OP("inside", 1030, 1) OP("after", 1040, 5));
    run("tsdb export t --format chrome --from 20us --to 0.04ms -o a.json && tsdb export t --format chrome --from 1020000 --to 1040000 | cmp - a.json && tsdb import a.json");
    assert_rows("SELECT name, duration_ns FROM interval_details WHERE layer = 'a'", "into|10000\ninside|1000");
    assert_fails("tsdb export t --format chrome --from 1 --to 2", 1, "t has nothing then");
    assert_fails("tsdb export t --format chrome --from soon", 2, "250ms");
}

TEST(overlapping_spans_of_other_formats_get_lanes) {
    import_samples();
    const char *layers[] = {"simulated-metal", "simulated-gpu-intervals", "simulated-stalls", "simulated-etw"};
    for (size_t n = 0; n < COUNT_OF(layers); n++)
        run(format("tsdb export %s --format chrome | tsdb import --db out.db --name %s -", layers[n], layers[n]));
    ck_assert_str_eq(rows_of("out.db", "SELECT count(*) FROM covered_time WHERE sum_ns <> covered_ns"), "0");
    ck_assert_str_eq(
        rows_of(
            "out.db",
            "SELECT sum(spans), sum(sum_ns) FROM covered_time WHERE layer IN ('simulated-metal', 'simulated-gpu-intervals')"),
        rows(
            "SELECT sum(spans), sum(sum_ns) FROM covered_time WHERE layer IN ('simulated-metal', 'simulated-gpu-intervals')"));
    ck_assert_str_eq(
        rows_of("out.db", "SELECT category, count(*) FROM intervals WHERE category IN ('frame', 'stall') GROUP BY 1"),
        rows("SELECT 'frame', count(*) FROM frame_intervals UNION ALL SELECT 'stall', count(*) FROM stalls"));
}

TEST(folded_stacks_weigh_gpu_or_cpu_time) {
    import_events(OP("ProfilerStep#1", 0, 50) SPAN("python_function", "train.py", 1, 1, 40, "") OP("a;b", 2, 10)
                      CALL(3, 1) KERNEL("batch 3", 60, 7, 1) KERNEL("lost", 70, 2, 9));
    ck_assert_str_eq(run("tsdb export t --format folded"), "ProfilerStep;a:b;batch_3 7000\n<no op>;lost 2000\n");
    ck_assert_str_eq(
        run("tsdb export t --format folded --weight cpu"),
        "ProfilerStep 10000\nProfilerStep;train.py 30000\nProfilerStep;train.py;a:b 9000\nProfilerStep;train.py;a:b;cudaLaunchKernel 1000\n");
}

TEST(a_senseless_export_names_those_that_work) {
    write_file("t.log", "Reactor stalled for 9 ms on shard 0. Backtrace: 0xa 0xb\n");
    run("tsdb import t.log \"$CASES/metal/overlap.log\"");
    assert_fails("tsdb export t --format chrome", 1, "with --format folded");
    assert_fails("tsdb export overlap --format folded -o out", 1, "with --format chrome");
    ck_assert_str_eq(run("test ! -e out && tsdb export t --format folded"), "0xb;0xa 9\n");
}

TEST(a_page_stays_small_whatever_the_capture) {
    Buffer trace = {0};
    char tail[300] = {0};
    memset(tail, '<', sizeof tail - 1);
    for (int n = 0; n < 20000; n++)
        buffer_printf(&trace, "{'ph':'X','cat':'cpu_op','name':'%d%s','tid':%d,'ts':%d,'dur':1},", n, tail, n % 30, n);
    import_events(keep(&trace));
    run("for n in 1 2 3 4 5 6 7 8; do tsdb import --name $n t.json; done");
    run("test $(tsdb report --format html | wc -c) -lt 5000000 && test $(tsdb compare 1 2 --format html --top 99999 | wc -c) -lt 5000000");
}
