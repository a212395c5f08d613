/* Who is blamed for a change, what the gate makes of it, and finding changes in a history. */
#include "support.h"

static void import_repeat(const char *run_name, const char *events) {
    write_json("t.json", format("[%s", events));
    run(format("tsdb import --run %s t.json", run_name));
}

/* `calls` of an op, one after the other from `start`. The first is longer by `burst`. */
static const char *op_calls(const char *name, int start, int calls, int length, int burst, const char *arguments) {
    Buffer events = {0};
    for (int n = 0; n < calls; start += length + (n++ ? 0 : burst))
        buffer_printf(&events, SPAN("cpu_op", "%s", 1, % d, % d, "%s"), name, start, length + (n ? 0 : burst),
                      arguments);
    return keep(&events);
}

TEST(a_typical_cost_shows_what_bursts_hide_from_the_total) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", op_calls("op", 0, 9, 100 + n, n % 2 * 4000, ""));
        import_repeat("b", op_calls("op", 0, 9, 130 + n, n % 2 * 4000, ""));
    }
    ck_assert_str_eq(pick("compare a b --fail-above 20", "kind verdict basis base_typical blame fails",
                          "kind IN ('op_cpu', 'interval')"),
                     "op_cpu|slower|typical|918000|1|1\ninterval|slower|typical|918000||0");
}

TEST(a_new_long_tail_shows_in_the_total) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", op_calls("op", 0, 9, 100 + n, 0, ""));
        import_repeat("b", op_calls("op", 0, 9, 100 + n, 4000, ""));
    }
    ck_assert_str_eq(pick("compare a b", "kind verdict basis", "kind = 'op_cpu'"), "op_cpu|slower|total");
}

static const struct {
    int calls;
    const char *arguments, *words;
} structures[] = {
    {15, "'Input Dims':[[4],[128,512]],'Input type':['int','float']", "calls 9 to 15|1"},
    {9, "'Input Dims':[[4],[128,1024]],'Input type':['int','float']", "[128,512] to [128,1024]|1"},
    {9, "'Input Dims':[[4],[128,512]],'Input type':['int','double']", "float to double|1"},
    {9, "'Input Dims':[[4],[128,512]],'Input type':['int','float']", "|"},
};

LOOP_TEST(structure_needs_no_test, COUNT_OF(structures)) {
    for (int n = 0; n < 2; n++) {
        import_repeat("a", op_calls("op", 0, 9, 100 + 900 * n, 0, structures[3].arguments));
        import_repeat("b", op_calls("op", 0, structures[i].calls, 110 + 900 * n, 0, structures[i].arguments));
    }
    ck_assert_str_eq(pick("compare a b --kind op_cpu", "structure blame", "true"), structures[i].words);
}

TEST(calls_that_vary_between_repeats_are_no_structure) {
    for (int n = 0; n < 3; n++) {
        import_repeat("a", op_calls("op", 0, 9, 100, n, ""));
        import_repeat("b", op_calls("op", 0, 15 + n / 2, 100, n, ""));
    }
    ck_assert_str_eq(pick("compare a b --kind op_cpu", "structure cause", "true"), "|more calls");
}

static const char *launch_and_wait(const char *kernel, int length) {
    return format(OP("mm", 0, 10) CALL(1, 1) KERNEL("%s", 10, % d, 1)
                      SPAN("cuda_runtime", "cudaDeviceSynchronize", 1, 11, % d, ""),
                  kernel, length, length);
}

TEST(a_slower_kernel_is_blamed_once_on_its_op_and_not_on_the_wait_for_it) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", launch_and_wait("k", 1000 + n));
        import_repeat("b", launch_and_wait("k", 2000 + n));
    }
    ck_assert_str_eq(pick("compare a b", "kind name blame", "blame"), "op_gpu|mm|1");
    ck_assert_str_eq(pick("compare a b --fail-above 5", "kind name delta fails", "kind = 'path' AND delta"),
                     "path|mm|1000000|0");
    assert_fails("tsdb compare a b --fail-above 5 --kind path", 3, "the path mm");
    assert_has(run("tsdb compare a b | sed -n 2p"),
               "b is slower than a: GPU busy time went from 1.002 ms to 2.002 ms (+99.8%). That is real");
    assert_has(run("tsdb compare a b"), "= wall time");
}

TEST(a_replaced_kernel_is_judged_against_the_one_that_it_replaces) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", launch_and_wait("old", 1000 + n));
        import_repeat("faster", launch_and_wait("new", 800 + n));
        import_repeat("slower", launch_and_wait("new", 1200 + n));
    }
    ck_assert_str_eq(pick("compare a faster --kind kernel", "name verdict replaces delta", "true"),
                     "new|replaced|old|-200000");
    assert_has(run("tsdb compare a faster --fail-above 5"), "Passed");
    assert_fails("tsdb compare a slower --fail-above 5 --kind kernel", 3, "the kernel new");
}

#define COPY(ts, length, id, direction)                                                                                \
    SPAN("cuda_runtime", "cudaMemcpyAsync", 1, ts, length, "'correlation':" #id)                                       \
    SPAN("gpu_memcpy", direction, 7, ts, 1, "'correlation':" #id)

TEST(a_cause_is_judged_among_calls_that_are_alike) {
    import_repeat("a", COPY(0, 100, 1, "DtoH") COPY(2000, 2, 2, "DtoD"));
    import_repeat("b",
                  COPY(0, 200, 1, "DtoH") COPY(2000, 2, 2, "DtoD") COPY(2010, 2, 3, "DtoD") COPY(2020, 2, 4, "DtoD"));
    ck_assert_str_eq(pick("compare a b --kind interval", "name cause", "true"), "cudaMemcpyAsync|slower calls");
}

TEST(per_step_counts_only_the_work_of_steps) {
    import_repeat("a", OP("ProfilerStep#1", 1000, 100) OP("op", 1000, 50));
    import_repeat("b", OP("op", 0, 900) OP("ProfilerStep#1", 1000, 100) OP("op", 1000, 50));
    ck_assert_str_eq(pick("compare a b --per step", "name delta", "delta"), "");
}

TEST(a_wrapper_span_does_not_make_real_work_too_small_to_fail) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", format(SPAN("x", "idle", 2, 0, 9000000, "") SPAN("x", "work", 1, 0, % d, ""), 100 + n));
        import_repeat("b", format(SPAN("x", "idle", 2, 0, 9000000, "") SPAN("x", "work", 1, 0, % d, ""), 200 + n));
    }
    assert_fails("tsdb compare a b --fail-above 5", 3, "the interval work");
}

TEST(a_gate_that_cannot_see_says_so) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a", format(OP("ProfilerStep#1", 0, % d), 100 + 100 * n));
        import_repeat("b", format(OP("ProfilerStep#1", 0, % d), 160 + 100 * n));
    }
    const char *said = run("tsdb compare a b --fail-above 5");
    assert_has(said, "Inconclusive: step time could be slower by up to");
    assert_has(said, "more repeats a side");
    assert_lacks(said, "Passed");
    assert_fails("tsdb compare a b --fail-above 5 --fail-inconclusive", 4, "Inconclusive");
    assert_has(run("tsdb compare a b --fail-above 500 --fail-inconclusive"), "Passed");
    assert_fails("tsdb compare t t --fail-above 5 --fail-inconclusive", 4, "one capture cannot show");
}

TEST(a_rare_name_is_shown_as_rare_and_no_interval_is_below_nothing) {
    for (int n = 0; n < 5; n++) {
        import_repeat("a",
                      format("%s%s", op_calls("op", 0, 1, 1000 + n, 0, ""), op_calls("gone", 2000, n < 2, 900, 0, "")));
        import_repeat("b", format("%s%s%s", op_calls("op", 0, 1, 1000 + n, 0, ""),
                                  op_calls("rare", 2000, !n, 900, 0, ""), op_calls("gone", 3000, !n, 9, 0, "")));
    }
    assert_has(run("tsdb compare a b"), "added in 1 of 5 repeats");
    ck_assert_str_eq(pick("compare a b --kind op_cpu", "name ci_low", "name = 'gone'"), "gone|-100");
}

static void write_hangs(const char *path, const char *table_rows) {
    write_file(
        path,
        format(
            "<trace-query-result><node><schema name='potential-hangs'><col><engineering-type>start-time</engineering-type></col>"
            "<col><engineering-type>duration</engineering-type></col></schema>%s</node></trace-query-result>",
            table_rows));
}

TEST(a_first_hang_fails) {
    write_hangs("good.xml", "");
    write_hangs("bad.xml", "<row><start-time>1</start-time><duration>300000000</duration></row>");
    run("tsdb import good.xml bad.xml");
    assert_fails("tsdb compare good bad --fail-above 5 --kind headline", 3, "potential-hangs");
    assert_lacks(run("tsdb compare bad good --fail-above 5 2>&1"), "capture fail");
}

static const char *samples(int process, const char *stack, int count, int *time) {
    Buffer lines = {0};
    Text rest = text_of(stack), leaf = text_take_word(&rest);
    buffer_printf(&lines, "SampledProfile,%d,p%d.exe (%d),%d,0x1,0,a!s,a!%.*s,%d,Unbatched\n", ++*time, process,
                  process, process, QUOTED(leaf), count);
    rest = text_of(stack);
    for (int n = 1; rest.length; n++) {
        Text frame = text_take_word(&rest);
        buffer_printf(&lines, "Stack,%d,%d,%d,0x1,a!%.*s\n", *time, process, n, QUOTED(frame));
    }
    return keep(&lines);
}

static void import_profile(const char *run_name, int decoding, int scanning) {
    Buffer dump = {0};
    int time = 0;
    buffer_add_string(&dump, samples(1, "malloc decode handle main", 4 * decoding, &time));
    buffer_add_string(&dump, samples(1, "free decode handle main", 3 * decoding, &time));
    buffer_add_string(&dump, samples(1, "strlen decode handle main", 3 * decoding, &time));
    buffer_add_string(&dump, samples(1, "draw main", 900, &time));
    buffer_add_string(&dump, samples(2, "scan", scanning, &time));
    write_file("t.csv", keep(&dump));
    run(format("tsdb import --run %s t.csv", run_name));
}

TEST(with_stacks_the_deepest_function_that_holds_the_growth_is_blamed) {
    for (int n = 0; n < 5; n++) {
        import_profile("a", 100 + n, 10);
        import_profile("b", 200 + n, 10);
        import_profile("scanned", 100 + n, 900);
    }
    ck_assert_str_eq(pick("compare a b", "kind name blame", "blame"), "function|a!decode|1");
    assert_fails("tsdb compare a scanned --fail-above 5", 3, "tripped");
    run("tsdb compare a scanned --fail-above 5 --pid 1 && tsdb compare a scanned --fail-above 5 --process p1");
    assert_fails("tsdb compare a b --process p3", 1, "no process p3; the nearest: 1 (p1.exe)");
    assert_fails("tsdb compare a b --metric cycles", 1, "it has samples");
}

TEST(markdown_links_nothing_and_fits_in_a_comment) {
    Buffer many = {0};
    for (int n = 0; n < 2000; n++)
        buffer_printf(&many, OP("@team|`#12 %060d", % d, 1), n, 2 * n);
    import_repeat("a", OP("x", 0, 1));
    import_repeat("b", keep(&many));
    const char *comment = run("tsdb compare a b --top 5000 --format markdown");
    ck_assert_uint_lt(strlen(comment), 65536);
    assert_has(comment, "| `` @team\\|`#12 000");
    assert_has(comment, "would not fit");
}

/* One run a folder, from n1 on. The op `slow` takes as many us as `lengths` says, and `steady` always 1000. */
static void import_history(const char *lengths) {
    uint64_t state = 7;
    Text rest = text_of(lengths);
    for (int n = 1; rest.length; n++) {
        int length = (int)strtol(text_take_word(&rest).bytes, NULL, 10);
        run(format("mkdir -p history/n%d", n));
        write_json(format("history/n%d/t.json", n),
                   format("[%s%s", op_calls("steady", 0, 1, 1000 + random_below(&state, 20), 0, ""),
                          op_calls("slow", 1020, 1, 10 * length + random_below(&state, 20), 0, "")));
    }
    run("tsdb import --run-by-folder history --tag machine=a --tag machine=b --tag note=x=y");
}

static const struct {
    const char *lengths, *blamed;
    int status;
} histories[] = {
    {"100 100 100 100 100 100 100 100 100 100 130 130 130 130", "n11|slow|1", 3},
    {"100 100 100 300 100 100 130 130 130 130 130 130", "n7|slow|1", 3},
    {"100 100 100 100 100 300 100 100 100 100 100 100", "", 0},
    {"100 100 100 100 100 100 100 100 100 100 100 300", "", 0},
    {"100 100 100 100 150 150 150 150 100 100 100 100", "n5|slow|1", 0},
};

LOOP_TEST(a_trend_finds_what_changed_for_good, COUNT_OF(histories)) {
    import_history(histories[i].lengths);
    ck_assert_str_eq(pick("trend", "run name blame", "blame"), histories[i].blamed);
    ck_assert_int_eq(shell("tsdb trend --fail-above 10").status, histories[i].status);
    assert_has(run("tsdb trend"), *histories[i].blamed ? "1. slow (op_cpu)" : "No lasting change");
}

TEST(folders_become_runs_and_tags_stay_with_their_layers) {
    import_history("1 1 1 1 1 1 1 1 1 1");
    assert_rows("SELECT name, run, repeat FROM layers WHERE id IN (2, 10)", "n2/t|n2|1\nn10/t|n10|1");
    assert_rows("SELECT key, value FROM tags WHERE layer_id = 1 ORDER BY key", "machine|b\nnote|x=y");
    assert_has(run("tsdb layers"), "machine=b note=x=y");
    assert_rows("SELECT count(*) FROM run_costs WHERE run = 'n3' AND kind IN ('headline', 'op_cpu')", "4");
    assert_has(run("tsdb trend n10 n9 n1"), "3 runs, from n10 to n1");
    run("tsdb merge --db other.db session.db && tsdb remove run:n1");
    ck_assert_str_eq(rows_of("other.db", "SELECT count(*) FROM tags"), "20");
    assert_rows("SELECT count(*) FROM tags", "18");
    assert_fails("tsdb import history --tag machine", 2, "KEY=VALUE");
}

#define FRAME(name, ts, dur) SPAN("python_function", name, 1, ts, dur, "")
#define STEP(dur) SPAN("user_annotation", "ProfilerStep#1", 1, 0, dur, "")

/* `events` has a %d for each of the lengths, all of which vary a little. */
static void import_five(const char *run_name, const char *events, int first, int second, int third) {
    for (int n = 0; n < 5; n++)
        import_repeat(run_name, format(events, first + n, second + n, third + n));
}

TEST(a_python_frame_is_blamed_for_the_time_that_no_op_has) {
    const char *events = STEP(% d) SPAN("user_annotation", "clean", 1, 1001, % d, "") FRAME("a.py(3): tidy", 1002, % d)
        FRAME("<built-in function collect>", 1003, 900) FRAME("a.py(1): work", 1, 999) OP("aten::mm", 2, 990);
    import_five("a", events, 2100, 1010, 1000);
    import_five("b", events, 3100, 2010, 2000);
    ck_assert_str_eq(pick("compare a b --per step --fail-above 5", "kind name blame fails", "blame"),
                     "frame|a.py: tidy|1|1");
    ck_assert_str_eq(pick("compare a b --kind frame", "name base_own new_own", "name = 'a.py: tidy'"),
                     "a.py: tidy|1002000|2002000");
}

TEST(a_step_is_never_blamed) {
    import_five("a", STEP(% d) OP("aten::mm", 1, % d), 2000, 500, 0);
    import_five("b", STEP(% d) OP("aten::mm", 1, % d), 4000, 500, 0);
    ck_assert_str_eq(pick("compare a b", "name blame", "blame"), "");
    assert_has(run("tsdb compare a b --format markdown"), "Record with with_stack=True");
}

#define FLOW(phase, ts) "{'ph':'" phase "','cat':'fwdbwd','name':'f','id':1,'pid':1,'tid':1,'ts':" #ts "},"

TEST(an_ops_blame_says_where_it_grew_and_in_which_pass) {
    const char *events = FRAME("nn.Module: Linear_2", 0, 2000) FRAME("a.py(1): forward", 1, 1990) OP("aten::mm", 2, % d)
        FLOW("s", 2) OP("autograd::engine::evaluate_function: MmBackward0", 3000, 2000) OP("MmBackward0", 3001, 1990)
            FLOW("f", 3001) OP("aten::mm", 3002, % d);
    import_five("a", events, 500, 500, 0);
    import_five("forward", events, 1500, 500, 0);
    import_five("backward", events, 500, 1500, 0);
    ck_assert_str_eq(pick("compare a forward", "name path blame", "blame"), "aten::mm|Linear_2|1");
    ck_assert_str_eq(pick("compare a backward", "name path blame", "blame"), "aten::mm|Linear_2 (backward pass)|1");
    run("tsdb check");
}

TEST(a_span_that_does_the_work_of_others_is_a_move_unless_it_is_slower) {
    import_five("eager", STEP(% d) OP("mul", 0, % d) OP("add", 2000, % d), 3000, 1500, 900);
    import_five("quick", STEP(% d) OP("Compiled", 0, % d), 1000, 400, 0);
    import_five("slow", STEP(% d) OP("Compiled", 0, % d), 4600, 4000, 0);
    ck_assert_str_eq(
        pick("compare eager quick --fail-above 5", "name verdict moved_from blame fails", "name = 'Compiled' LIMIT 1"),
        "Compiled|moved|mul||0");
    ck_assert_str_eq(pick("compare eager slow --fail-above 5", "name verdict base_own fails blame", "blame"),
                     "Compiled|slower|2404000|1|1");
}

TEST(a_launch_call_under_another_vendors_name_is_a_move) {
    import_five("a", SPAN("cuda_runtime", "cudaLaunchKernel", 1, 0, % d, "") OP("rest", 2000, % d), 1000, 1000, 0);
    import_five("b", SPAN("cuda_runtime", "hipLaunchKernel", 1, 0, % d, "") OP("rest", 2000, % d), 1000, 1000, 0);
    assert_has(run("tsdb compare a b --fail-above 5"), "hipLaunchKernel took over from cudaLaunchKernel");
}

TEST(calls_of_two_lengths_have_a_typical_cost_that_does_not_jump) {
    for (int n = 0; n < 10; n++) {
        int longer = 50 + n / 5;
        import_repeat(n < 5 ? "a" : "b", format("%s%s", op_calls("op", 0, longer, 7900 + 40 * n % 200, 0, ""),
                                                op_calls("op", 500000, 101 - longer, 160, 0, "")));
    }
    ck_assert_str_eq(pick("compare a b --fail-above 5", "fails base_typical new_typical",
                          "fails OR new_typical > 1.05 * base_typical"),
                     "");
}

TEST(a_verdict_its_figure_and_its_interval_are_one_estimate) {
    for (int n = 0; n < 20; n++) {
        import_repeat("a", op_calls("op", 0, 1, 10000 + n, 0, ""));
        import_repeat("b", op_calls("op", 0, 1, n ? 5000 + n : 150000, 0, ""));
    }
    ck_assert_str_eq(pick("compare a b", "kind verdict percent ci_low ci_high",
                          "verdict <> 'faster' OR percent NOT BETWEEN ci_low AND ci_high"),
                     "");
    const char *said = run("tsdb compare a b --fail-above 5 --format markdown");
    assert_has(said, "(-40.7%) in the typical run. That is real");
    assert_has(said, "the mean went from 10.01 ms to 12.26 ms (+22.5%)");
    assert_has(said, "Inconclusive");
}

TEST(windows_of_one_length_are_compared_by_step) {
    for (int n = 0; n < 10; n++) {
        Buffer events = {0};
        for (int step = 0, length = n < 5 ? 1000 + n : 2000 + n; step < (n < 5 ? 20 : 10); step++)
            buffer_printf(&events, SPAN("user_annotation", "ProfilerStep#%d", 1, % d, % d, "") OP("op", % d, % d), step,
                          step * length, length, step * length, length - 1);
        import_repeat(n < 5 ? "a" : "b", keep(&events));
    }
    assert_has(run("tsdb compare a b 2>&1"), "compared per step");
    ck_assert_str_eq(pick("compare a b", "name blame", "blame"), "op|1");
}

TEST(scripts_get_the_lead_the_gate_and_the_warnings) {
    import_five("a", OP("op", 0, % d), 1000, 0, 0);
    import_five("b", OP("op", 0, % d), 2000, 0, 0);
    assert_rows(
        format(
            "SELECT substr(json_extract(j, '$.lead'), 1, 18), json_extract(j, '$.gate'), json_array_length(j, '$.blame'),"
            " json_array_length(j, '$.warnings'), json_extract(j, '$.rows[0].kind') FROM (SELECT %Q AS j)",
            shell("tsdb compare a b --fail-above 5 --format json --summary").out),
        "b is slower than a|failed|1|1|headline");
}

TEST(a_trend_names_the_commit_and_forgets_what_was_accepted) {
    import_history("100 100 100 100 130 130 130 130");
    rows("INSERT INTO tags (layer_id, key, value) VALUES (5, 'commit', '5f1c')");
    assert_has(run("tsdb trend"), "At n5 (commit=5f1c machine=b note=x=y), ");
    ck_assert_str_eq(pick("trend", "tags blame", "blame"), "commit=5f1c machine=b note=x=y|1");
    assert_rows(
        format("SELECT json_extract(%Q, '$.gate')", shell("tsdb trend --fail-above 5 --format json --summary").out),
        "failed");
    assert_fails("tsdb trend --fail-above 5 --since n2", 3, "n5");
    assert_has(run("tsdb trend --fail-above 5 --since n5"), "4 runs, from n5 to n8");
    assert_fails("tsdb trend --since n9", 1, "none of the runs");
}

TEST(a_drift_that_neighbours_show_anyway_is_no_change) {
    import_history(
        "100 112 101 113 99 111 100 112 101 113 99 111 100 112 114 126 113 127 115 125 114 126 113 127 115 125 114 126");
    assert_has(run("tsdb trend --fail-above 5"), "No lasting change");
}

LOOP_TEST(without_repeats_a_new_op_takes_over_only_from_one_that_lost_most_of_its_cost, 2) {
    write_json("a.json", "[" OP("outer", 0, 1000) "]");
    write_json("b.json", i ? "[" OP("outer", 0, 1000) OP("inner", 10, 700) "]"
                           : "[" OP("outer", 0, 800) OP("other", 900, 200) "]");
    run("tsdb import a.json b.json");
    ck_assert_str_eq(pick("compare a b --kind op_cpu", "name moved_from", "moved_from IS NOT NULL"),
                     i ? "inner|outer" : "");
}
