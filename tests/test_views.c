/* What holds for every view. This suite also runs against the oldest SQLite that the views promise to work in. */
#include <sqlite3.h>
#include <stdio.h>

#include "support.h"

/* A scan takes one more step when another layer's row follows in the index than when nothing does. */
enum { STEPS_PAST_THE_LAYER = 8 };

#define ETW(event, qpc, data) "{'pid':7,'event':'" event "','qpc':" #qpc ",'data':{" data "}}\n"
#define FRAME(qpc) ETW("Frame", qpc, "'Kind':'Present','QPCFrequency':1000")
#define PUBLIC_VIEWS "SELECT name FROM _views WHERE name NOT GLOB '_*'"

static const char *const layers[] = {"cuda", "gpu-intervals", "metal", "etw", "stalls"};

TEST(the_sqlite_under_test_is_the_one_asked_for) {
    const char *wanted = getenv("EXPECTED_SQLITE");
    ck_assert_int_ge(sqlite3_libversion_number(), 3037000);
    ck_assert(text_starts(text_of(sqlite3_libversion()), wanted ? wanted : "3."));
}

TEST(every_public_view_has_rows_and_starts_with_its_layer) {
    import_samples();
    // clang-format off
    import_events(SPAN("python_function", "a.py(1): f", 1, 0, 30, "") SPAN("python_function", "nn.Module: M_0", 1, 0, 20, "")
                  OP("aten::relu", 0, 10) SPAN("cpu_op", "ReluBackward0", 2, 50, 20, "")
                  SPAN("cuda_runtime", "launch", 2, 53, 1, "'correlation':1") KERNEL("k", 60, 9, 1)
                  "{'ph':'s','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':1,'ts':0},"
                  "{'ph':'f','cat':'fwdbwd','name':'fwdbwd','id':1,'pid':1,'tid':2,'ts':50},"
                  "{'ph':'i','name':'[memory]','ts':1,'args':{'Bytes':1}},{'ph':'C','name':'c','ts':1,'args':{'v':1}},");
    // clang-format on
    write_json("etw", ETW("SampledProfile", 0, "'ThreadId':1") FRAME(1) FRAME(2) FRAME(3) FRAME(9)
                          ETW("SampledProfile", 9, "'ThreadId':1"));
    run("tsdb import etw");
    run("tsdb import --run a \"$SAMPLES/fused/fused-1.json.gz\" && tsdb import --run b \"$CASES/stalls/modules.log\"");
    rows("UPDATE layers SET reader_version = 1 WHERE name = 't'");
    Buffer empty = {0};
    for (Text views = text_of(rows(PUBLIC_VIEWS)); views.length;) {
        Text view = text_take_word(&views);
        if (!*rows(format("SELECT * FROM %.*s LIMIT 1", QUOTED(view))))
            buffer_printf(&empty, "%.*s ", QUOTED(view));
    }
    ck_assert_str_eq(keep(&empty), "");
    assert_rows(
        "SELECT name FROM (" PUBLIC_VIEWS ") v"
        " WHERE (SELECT group_concat(name) FROM pragma_table_info(v.name) WHERE cid < 2) <> 'layer,layer_id' ORDER BY name",
        "contents\ndevice_peaks\nlayer_diff\nrun_diff\nrun_findings");
}

TEST(contents_lists_every_public_table_and_view_in_the_order_of_the_reference) {
    import_events(OP("a", 1, 1));
    assert_rows("SELECT name FROM (SELECT name FROM contents UNION ALL SELECT name FROM sqlite_master"
                " WHERE type IN ('table', 'view') AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*')"
                " GROUP BY name HAVING count(*) <> 2",
                "");
    assert_rows("SELECT sum(start_here), min(question GLOB '[A-Z]*[?]') FROM contents", "12|1");
    ck_assert_str_eq(run("sed -n 's/^### //p' \"$SOURCE/docs/reference.md\""),
                     format("%s\n", rows("SELECT name FROM contents")));
}

TEST(only_what_lacks_a_summarys_rows_brings_a_remark) {
    run("tsdb import --summary \"$SAMPLES/simulated-cuda.json.gz\"");
    rows("CREATE VIEW mine AS SELECT kernel_name FROM launches");
    const char *remarks =
        "for v in %s; do for list in '*' 'count(*)'; do echo \"SELECT $list FROM $v\" | tsdb query 2>&1 >/dev/null;"
        " done; done | cut -d' ' -f2 | tr '\\n' ' '";
    ck_assert_str_eq(run(format(remarks, "layers,Launches mine")), "launches launches launches launches ");
    ck_assert_str_eq(
        run(format(remarks, rows("SELECT group_concat(name, ' ') FROM (" PUBLIC_VIEWS " ORDER BY name)"))),
        "counter_values counter_values frame_intervals frame_intervals gpu_gaps gpu_gaps interval_details interval_details "
        "kernel_ops kernel_ops launch_details launch_details point_details point_details ");
    ck_assert_str_eq(shell("tsdb query \"SELECT 'FROM launches' -- JOIN samples\"").err, "");
    assert_has(shell("tsdb query 'PRAGMA user_version; SELECT 1; SELECT id FROM samples'").err, "samples has no rows");
}

static void import_kernels(const char *flags, const char *events) {
    write_json("k.json", format("[%s", events));
    run(format("tsdb import %s k.json", flags));
}

TEST(run_diff_takes_means_over_ranks_and_repeats_as_compare_does) {
    import_kernels("--run a --repeat 1 --rank 0", KERNEL("k", 0, 10, 1) KERNEL("old", 20, 8, 2));
    import_kernels("--run a --repeat 1 --rank 1", KERNEL("k", 0, 30, 1));
    import_kernels("--run a --repeat 2 --rank 0", KERNEL("k", 0, 20, 1));
    import_kernels("--run a --repeat 2 --rank 1", KERNEL("k", 0, 40, 1));
    import_kernels("--run b --repeat 1", KERNEL("k", 0, 40, 1) KERNEL("new", 50, 6, 2));
    import_kernels("--run b --repeat 2", KERNEL("k", 0, 60, 1));
    import_kernels("--run b --repeat 3 --name copy", KERNEL("k", 0, 60, 1));
    assert_rows("SELECT run, count(*) FROM layers GROUP BY run; SELECT count(*) FROM run_diff", "a|4\nb|3\n6");
    assert_rows("SELECT * FROM run_diff WHERE base_run = 'a' AND new_run = 'b' ORDER BY name",
                "a|b|kernel|k|ns|1.0|1.0|25000.0|50000.0|25000.0|2.0|both\n"
                "a|b|kernel|new|ns|0.0|0.5|0.0|3000.0|3000.0||added\n"
                "a|b|kernel|old|ns|0.25|0.0|2000.0|0.0|-2000.0|0.0|removed");
    assert_has(run("tsdb compare a b --format csv"), ",25000,50000,");

    const char *pair = "SELECT * FROM run_diff WHERE base_run = 'a' AND new_run = 'b'";
    int work = work_of("session.db", pair);
    run("tsdb import --run c \"$SAMPLES/fused\" && tsdb import --run ab \"$SAMPLES/by-hand\"");
    ck_assert_int_le(work_of("session.db", pair), work + 8 * STEPS_PAST_THE_LAYER);
}

/* The views whose values no other suite checks. */
static const struct {
    const char *sql, *expected;
} answers[] = {
    {"SELECT name, caller, input_shapes, calls, total_ns, typical_ns, step_calls FROM call_costs WHERE kind = 'kernel' ORDER BY total_ns",
     "k|||1|4000|4000|0\nk|mm|[[2]]|2|30000|30000|2"},
    {"SELECT method, has_op, launches, gpu_ns, round(percent), mean_delay_ns, max_delay_ns FROM attribution_summary ORDER BY method",
     "correlation|1|2|30000|88.0|5000.0|7000\nno_launch_call|0|1|4000|12.0||"},
    {"SELECT device, cause, host_op, gaps, idle_ns, max_ns FROM gap_summary ORDER BY cause",
     "0|host|ProfilerStep#1|1|94000|94000\n0|other||1|270000|270000"},
    {"SELECT step, call, op_name, calls, blocked_ns, max_ns FROM step_sync_points",
     "2|cudaStreamSynchronize|item|2|28000|25000"},
    {"SELECT count, value, median FROM step_times", "2|100000.0|100000.0"},
    {"SELECT ranks_present, world_size FROM rank_counts WHERE layer = 'rank1'", "2|8"},
    {"SELECT command_buffer, encoder_spans, sum_ms, covered_ms, gpu_ms FROM stage_buffers", "1|2|0.05|0.04|0.05"},
    {"SELECT pid, core, counter, delta FROM snapshot_deltas", "7|3|n|25"},
};

#define SHAPED(ts) SPAN("cpu_op", "mm", 1, ts, 4, "'Input Dims':[[2]]")
#define WAIT(ts, dur) SPAN("cuda_runtime", "cudaStreamSynchronize", 1, ts, dur, "")

TEST(views_give_the_values_of_a_small_capture) {
    // clang-format off
    import_events(OP("ProfilerStep#1", 0, 100) SHAPED(1) CALL(2, 1) KERNEL("k", 6, 10, 1)
                  OP("ProfilerStep#2", 100, 100) SHAPED(101) CALL(102, 2) KERNEL("k", 110, 20, 2)
                  OP("item", 110, 40) WAIT(111, 25) WAIT(140, 3) OP("ProfilerStep#3", 200, 50) KERNEL("k", 400, 4, 9));
    write_json("etw", ETW("SampledProfile", 10, "'ThreadId':1") ETW("Snapshot", 20, "'CoreId':3,'n':5")
                      ETW("Snapshot", 30, "'CoreId':3,'n':30") ETW("SampledProfile", 40, "'ThreadId':1")
                      ETW("Snapshot", 50, "'CoreId':3,'n':99"));
    // clang-format on
    write_json("rank", "{'distributedInfo':{'world_size':8},'traceEvents':[" OP("a", 1, 1) "{}]}");
    run("tsdb import etw \"$CASES/metal/overlap.log\" && for n in 0 1; do tsdb import --run r --rank $n --name rank$n rank; done");
    for (size_t n = 0; n < COUNT_OF(answers); n++)
        assert_rows(answers[n].sql, answers[n].expected);
}

TEST(a_view_filtered_to_one_layer_ignores_the_size_of_the_others) {
    import_samples();
    run("cp session.db large.db && tsdb import --db large.db --run other \"$SAMPLES\"/simulated-* \"$SAMPLES/xctrace\"");
    run("cd \"$CASES\" && tsdb import --db \"$OLDPWD/session.db\" --run other chrome/no-ids.json etw/window.jsonl metal/overlap.log stalls/modules.log xctrace/sentinels.xml");
    Buffer costly = {0};
    for (Text views =
             text_of(rows(PUBLIC_VIEWS " AND name NOT IN ('contents', 'device_peaks', 'run_diff', 'run_findings')"));
         views.length;) {
        Text view = text_take_word(&views);
        for (size_t n = 0; n < 2 * COUNT_OF(layers); n++) {
            const char *name = format("'simulated-%s'", layers[n / 2]),
                       *id = rows(format("SELECT id FROM layers WHERE name = %s", name));
            const char *filter = text_is(view, "layer_diff")
                                     ? format("base_layer = %s AND new_layer = 'simulated-cuda'", name)
                                 : n % 2 ? format("layer = %s", name)
                                         : format("layer_id = %s", id);
            const char *sql = format("SELECT * FROM %.*s WHERE %s", QUOTED(view), filter);
            if (work_of("large.db", sql) > work_of("session.db", sql) + STEPS_PAST_THE_LAYER)
                buffer_printf(&costly, "%.*s:%zu ", QUOTED(view), n);
        }
    }
    ck_assert_str_eq(keep(&costly), "");
}

/* With writable_schema, since thousands of ALTER TABLEs would take minutes. */
static void add_every_word_as_a_column(void) {
    const char *words =
        run("cd \"$SOURCE\" && cat schema/*.sql schema/*/*.sql schema/*/*/*.sql | sed 's/--.*//'"
            " | tr -cs 'a-zA-Z0-9_' '\\n' | grep '^[a-z][a-z0-9_]*$' | grep -vx -e true -e false | sort -u"
            " | sed 's/.*/\"&\",/'");
    rows(format("PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = substr(sql, 1, length(sql) - 1) || ("
                " SELECT group_concat(printf(', [%%s] DEFAULT 7', word.value), '') FROM json_each('[%s \"mine\"]') word"
                " WHERE word.value NOT IN (SELECT name FROM pragma_table_xinfo(sqlite_master.name))) || ')'"
                " WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'",
                words));
}

TEST(columns_that_users_add_change_no_view_and_no_output) {
    import_samples();
    run("tsdb import \"$CASES/xctrace/flat-backtrace.xml\" && for rank in 0 1; do"
        " tsdb import --run r --rank $rank \"$SAMPLES/simulated-cuda.json.gz\"; done && cp session.db plain.db");
    add_every_word_as_a_column();
    assert_rows("SELECT duration_ns, leaf FROM layers WHERE id = 1", "7|7");
    Buffer changed = {0};
    for (Text views = text_of(rows("SELECT name FROM _views")); views.length;) {
        Text view = text_take_word(&views);
        const char *select = format("SELECT * FROM %.*s", QUOTED(view));
        if (strcmp(rows(select), rows_of("plain.db", select)) != 0)
            buffer_printf(&changed, "%.*s ", QUOTED(view));
    }
    ck_assert_str_eq(keep(&changed), "");
    ck_assert(strcmp(all_output("session.db"), all_output("plain.db")) == 0);
    run("tsdb compare r r --per step && tsdb import --replace \"$CASES/etw/xperf.csv\" && tsdb merge plain.db");
    rows(
        "DELETE FROM intervals WHERE id = 1; DELETE FROM samples WHERE id = 1; DELETE FROM stall_reports WHERE id = 1");
    run("tsdb check --repair && tsdb remove run:r");
}

#define HUGE_KERNEL(id)                                                                                                \
    CALL(id, id)                                                                                                       \
    KERNEL("nccl", id, 4000000000000000, id)                                                                           \
    SPAN("gpu_memcpy", "copy", 8, id, 4000000000000000, "'bytes':9000000000000000000,'device':" #id)

TEST(no_sum_overflows) {
    import_events(OP("ProfilerStep#1", 0, 9) HUGE_KERNEL(1) HUGE_KERNEL(2) HUGE_KERNEL(3) OP("ProfilerStep#2", 9, 4e15)
                      OP("ProfilerStep#3", 10, 4e15) OP("ProfilerStep#4", 11, 4e15));
    run("tsdb import --run r --rank 0 t.json && tsdb import --run r --rank 1 t.json");
    for (Text views = text_of(rows("SELECT name FROM _views")); views.length;) {
        Text view = text_take_word(&views);
        rows(format("SELECT * FROM %.*s", QUOTED(view)));
    }
    assert_rows("SELECT total_us FROM kernel_summary WHERE layer = 't' AND kind = 'kernel'", "1.2e+16");
    run("tsdb check && tsdb report && tsdb report --format html && tsdb compare t r");
}
