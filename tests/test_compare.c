#include <math.h>

#include "analysis/comparing/statistics.h"
#include "support.h"

static void import_run(const char *name, int rank, const char *events) {
    write_json("t.json", format("[%s", events));
    run(format("tsdb import --run %s --rank %d t.json", name, rank));
}

static const char *kernel(const char *name, int start, int length) {
    return format("{'ph':'X','cat':'kernel','name':'%s','pid':0,'tid':7,'ts':%d,'dur':%d},", name, start, length);
}

/* The given keys of the comparison's JSON row for `name`. */
static const char *compared(const char *words, const char *columns, const char *name) {
    Buffer select = {0};
    for (Text rest = text_of(columns); rest.length;) {
        Text key = text_take_word(&rest);
        buffer_printf(&select, "%sjson_extract(value, '$.%.*s')", select.length ? ", " : "", (int)key.length,
                      key.bytes);
    }
    return rows(format("SELECT %s FROM json_each('%q') WHERE json_extract(value, '$.name') = '%s'"
                       " AND json_extract(value, '$.kind') NOT IN ('path', 'function')",
                       keep(&select), run(format("tsdb compare --format json %s", words)), name));
}

/* Five repeats a side, with a little noise that has the same mean on both. */
static void import_repeats(int slow_length, int gap) {
    for (int n = 0; n < 5; n++) {
        import_run("base", 0,
                   format("%s%s%s", kernel("slow", 0, 1000 + 5 * n), kernel("tiny", 3000, 10),
                          kernel("steady", 4000, 100000 + 100 * n)));
        import_run("new", 0,
                   format("%s%s%s", kernel("slow", 0, slow_length + 5 * n), kernel("tiny", 3000, 20),
                          kernel("steady", 4000 + gap, 100400 - 100 * n)));
    }
}

TEST(repeats_give_verdicts_and_gate) {
    import_repeats(1101, 0);
    ck_assert_str_eq(compared("base new", "kind unit base new base_count delta percent verdict cause", "slow"),
                     "kernel|ns|1010000|1111000|1|101000|10|slower|slower calls");
    ck_assert_str_eq(compared("new base", "verdict", "slow"), "faster");
    ck_assert_str_eq(compared("base new", "verdict p", "steady"), "unclear|1");
    assert_fails("tsdb compare base new --fail-above 5", 3, "the kernel slow");
    run("tsdb compare base new --fail-above 11 && tsdb compare new base --fail-above 0");
    assert_fails("tsdb compare base new --fail-above 11% --min-share 0", 3, "the kernel tiny");
    assert_has(run("tsdb compare base new --format markdown"),
               "| `slow` | 1.010 ms | 1.111 ms | +101.0 us | +10.0% | +8.8..+11.2% | slower | slower calls |");
}

TEST(a_gpu_left_idle_for_longer_does_not_pass) {
    import_repeats(1000, 20000);
    assert_fails("tsdb compare base new --fail-above 5", 3, "the headline GPU span");
    run("tsdb compare base new --fail-above 5 --kind kernel");
}

TEST(one_layer_a_side_is_untested_and_goes_by_the_difference) {
    import_run("a", 0, format("%s%s", kernel("k", 0, 100), kernel("gone", 200, 100)));
    import_run("b", 0, format("%s%s%s", kernel("k", 0, 100), kernel("k", 100, 100), kernel("fresh", 270, 30)));
    ck_assert_str_eq(compared("a b", "verdict p ci_low cause", "k"), "untested|||more calls");
    ck_assert_str_eq(compared("a b", "verdict base new", "gone"), "removed|100000|0");
    ck_assert_str_eq(compared("a b --fail-above 100", "verdict percent fails", "fresh"), "added||0");
    assert_has(run("tsdb compare a b 2>&1"), "--run");
    assert_fails("tsdb compare a b --fail-above 50", 3, "by the difference alone");
    assert_rows(
        "SELECT name, delta, ratio, presence FROM layer_diff WHERE base_layer = 't' AND new_layer = 't-2' ORDER BY name",
        "fresh|30000||added\ngone|-100000|0.0|removed\nk|100000|2.0|both");
}

TEST(an_added_name_counts_against_its_kind) {
    import_run("a", 0, kernel("k", 0, 1000));
    import_run("b", 0, format("%s%s", kernel("k", 0, 1000), kernel("fresh", 0, 80)));
    assert_fails("tsdb compare a b --fail-above 7", 3, "fresh");
    run("tsdb compare a b --fail-above 9");
}

TEST(a_name_that_few_repeats_have_does_not_fail) {
    for (int n = 0; n < 3; n++) {
        import_run("a", 0, kernel("k", 0, 1000 + n));
        import_run("b", 0, format("%s%s", kernel("k", 0, 1000 + n), n ? "" : kernel("rare", 0, 900)));
    }
    ck_assert_str_eq(compared("a b --fail-above 5", "verdict fails", "rare"), "added|0");
}

TEST(the_profilers_own_span_does_not_fail) {
    import_run("a", 0, OP("ProfilerStep#1", 0, 10) SPAN("Trace", "PyTorch Profiler (0)", 2, 0, 100, ""));
    import_run("b", 0, OP("ProfilerStep#1", 0, 10) SPAN("Trace", "PyTorch Profiler (0)", 2, 0, 200, ""));
    run("tsdb compare a b --fail-above 5");
    assert_lacks(run("tsdb compare a b --format json"), "PyTorch Profiler");
    assert_rows("SELECT tid, is_idle FROM thread_summary WHERE layer_id = 1", "1|0\n2|1");
}

TEST(kinds_and_units_come_from_the_view) {
    import_events(OP("a", 0, 1));
    run("tsdb import --name u t.json");
    rows("DROP VIEW costs; CREATE VIEW costs AS SELECT name AS layer, id AS layer_id, 'heap' AS kind, 'grow' AS name,"
         " 'bytes' AS unit, 1 AS count, id * 1500000 AS total, 0 AS idle_total FROM layers");
    const char *table = run("tsdb compare t u");
    assert_has(table, "heap: 1 of 1 differ");
    assert_has(table, "1.500 MB  3.000 MB  +1.500 MB");
    ck_assert_str_eq(compared("t u", "kind unit", "grow"), "heap|bytes");
}

TEST(a_rank_without_steps_has_no_say_in_step_time) {
    import_run("a", 0, OP("ProfilerStep#1", 0, 10));
    import_run("a", 1, kernel("k", 0, 5));
    ck_assert_str_eq(compared("a a", "base", "step time"), "10000");
}

TEST(failed_captures_and_poor_divisors_are_warned_of) {
    import_run("a", 0, OP("ProfilerStep#1", 0, 100) OP("ProfilerStep#2", 100, 1) KERNEL("early", 0, 50, 9));
    import_run("empty", 0, "");
    assert_has(run("tsdb compare a empty 2>&1"), "empty has no step time");
    assert_has(run("tsdb compare a a 2>&1"), "under a tenth of the longest");
    assert_has(run("tsdb compare a a --per step 2>&1"), "outside any step");
}

TEST(a_repeat_is_the_mean_of_its_ranks_and_must_be_whole) {
    import_run("a", 0, kernel("k", 0, 100));
    import_run("a", 1, kernel("k", 0, 300));
    ck_assert_str_eq(compared("a layer:t", "base new", "k"), "200000|100000");
    import_run("a", 0, kernel("k", 0, 101));
    assert_fails("tsdb compare a a", 1, "repeat 1 has chrome rank 0, chrome rank 1, but repeat 2 has chrome rank 0");
}

TEST(a_longer_capture_is_not_a_slower_program) {
    import_run("a", 0, format(OP("ProfilerStep#7", 0, 100) "%s", kernel("k", 0, 100)));
    import_run("b", 0,
               format(OP("ProfilerStep#8", 0, 100) OP("ProfilerStep#9", 100, 100) "%s%s", kernel("k", 0, 100),
                      kernel("k", 100, 100)));
    assert_fails("tsdb compare a b --fail-above 5", 3, "1 steps against 2");
    ck_assert_str_eq(compared("a b --per step --fail-above 0", "base new new_count", "k"), "100000|100000|1");
    ck_assert_str_eq(compared("a b --per step", "base new", "step time"), "100000|100000");
    assert_fails("tsdb compare a b --per frame", 1, "has no frames");
}

TEST(names_are_the_same_from_run_to_run) {
    import_events(OP("ProfilerStep#7", 0, 1) OP("ProfilerStep#8", 2, 1)
                      SPAN("python_function", "<built-in method to of Tensor object at 0x7498db9dbbd0>", 1, 4, 1, ""));
    assert_rows("SELECT name, count FROM costs WHERE kind = 'interval' ORDER BY name",
                "<built-in method to of Tensor object>|1\nProfilerStep|2");
}

TEST(every_format_has_costs_headlines_and_a_divisor) {
    import_samples();
    assert_rows(
        "SELECT DISTINCT format, kind, unit FROM costs JOIN layers ON id = layer_id WHERE format <> 'chrome' ORDER BY 1",
        "etw|symbol|samples\nmetal|stage|ns\nstalls|stall|ns\nxctrace|interval|ns");
    const char *layers[][3] = {{"cuda", "step", "GPU busy time"},
                               {"etw", "frame", "frame p99 (Present)"},
                               {"metal", "command-buffer", "stage covered time"},
                               {"stalls", "second", "stalled time"},
                               {"gpu-intervals", "command-buffer", "GPU covered time"}};
    for (size_t n = 0; n < COUNT_OF(layers); n++)
        ck_assert_str_eq(compared(format("simulated-%s simulated-%s --per %s --fail-above 0", layers[n][0],
                                         layers[n][0], layers[n][1]),
                                  "kind delta", layers[n][2]),
                         "headline|0");
    assert_has(run("tsdb compare simulated-stalls simulated-stalls 2>&1"), "unresolved addresses");
    assert_has(run("tsdb compare simulated-cuda simulated-metal 2>&1"), "different formats");
    assert_fails("tsdb compare simulated-stalls simulated-etw", 1,
                 "simulated-etw has no metric stalled; it has samples");
}

TEST(stalls_where_there_were_none_fail) {
    write_file("bad.log", "Reactor stalled for 9 ms on shard 0. Backtrace: 0xa\n");
    run("echo fine > good.log && tsdb import --format stalls good.log bad.log && tsdb compare bad good --fail-above 0");
    assert_fails("tsdb compare good bad --fail-above 1000", 3, "stalled time");
}

TEST(the_demo_finds_its_planted_difference) {
    assert_has(run("\"$SOURCE/sample-traces/demo.sh\" tsdb session.db | tee shown"), "1. aten::mul (op_cpu)");
    assert_has(run("test $(wc -l < shown) -le 48 && cat shown"), "1. checksum (function)");
    ck_assert_str_eq(compared("fused by-hand --kind op_cpu", "verdict blame", "aten::mul"), "slower|1");
}

/* The answers are SciPy's: ttest_ind with equal_var=False, and t.ppf. */
TEST(welchs_test_agrees_with_scipy) {
    Welch few = welch_test((Observations){(double[]){1, 2}, 2, 0}, (Observations){(double[]){10, 14, 30}, 3, 0});
    ck_assert_double_eq_tol(few.p, 0.11317265352153345, 1e-12);
    ck_assert_double_eq_tol(few.high, 42.547371477058086, 1e-7);
    Welch far = welch_test((Observations){(double[]){1.0, 1.1, 0.9, 1.05}, 4, 0},
                           (Observations){(double[]){9.0, 9.1, 8.8, 9.3, 9.0}, 5, 0});
    ck_assert_double_eq_tol(far.p / 1.977946038442022e-10, 1, 1e-9);
    Welch near = welch_test((Observations){(double[]){1, 2, 3, 4}, 4, 0}, (Observations){(double[]){1, 2, 3, 5}, 4, 0});
    ck_assert_double_eq_tol(near.p, 0.8236578021069852, 1e-12);
}

TEST(p_values_are_adjusted_by_rank) {
    double p[] = {0.04, 0.001, 0.9, 0.03}, adjusted[] = {0.16 / 3, 0.004, 0.9, 0.16 / 3};
    adjust_p_values(p, COUNT_OF(p));
    for (size_t n = 0; n < COUNT_OF(p); n++)
        ck_assert_double_eq_tol(p[n], adjusted[n], 1e-15);
}

TEST(a_warning_gives_long_lengths_in_plain_digits) {
    write_json("a.json", "[{'ph':'X','name':'a','ts':0,'dur':26450000000}]");
    write_json("b.json", "[{'ph':'X','name':'a','ts':0,'dur':1500000}]");
    assert_has(shell("tsdb import a.json b.json && tsdb compare a b").err, "26450 seconds against 1.5.");
}
