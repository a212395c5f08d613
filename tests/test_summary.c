/* Summaries, and runs of many ranks. */
#include "support.h"

#define CAPTURES                                                                                                       \
    "\"$SAMPLES\"/*.gz \"$SAMPLES/xctrace\" \"$SAMPLES/databases\" \"$SAMPLES/fused/fused-1.json.gz\" "                \
    "\"$CASES/pprof/go-heap.pb.gz\" \"$CASES/chrome/lost-time.json\" \"$CASES/xctrace/flat-backtrace.xml\" memory.json"

static const char *const event_tables[] = {"intervals", "launches", "instants",   "counters", "flows",
                                           "samples",   "stages",   "app_events", "stalls",   "launch_gaps"};

static void import_all(const char *flags) {
    write_json("memory.json",
               "[{'ph':'i','name':'[memory]','ts':1,'args':{'Device Type':1,'Device Id':0,'Bytes':512}}]");
    run(format("tsdb import %s " CAPTURES, flags));
}

/* Ids differ from session to session, so tracks are told by their other columns. */
static void assert_same_views(const char *full) {
    const char *views = rows(
        "SELECT name FROM _views WHERE name NOT GLOB '_*' AND name NOT GLOB '*_details' AND name NOT IN"
        " ('kernel_ops', 'gpu_gaps', 'counter_values', 'frame_intervals', 'layer_diff', 'run_diff', 'run_findings', 'device_peaks', 'contents')");
    for (Text rest = text_of(views); rest.length;) {
        Text view = text_take_word(&rest);
        const char *columns = rows(format(
            "SELECT group_concat(name) FROM pragma_table_info('%.*s') WHERE name NOT GLOB '*_id' AND name <> 'summary'",
            QUOTED(view)));
        const char *select =
            format("SELECT %s FROM %.*s WHERE layer <> 'first' ORDER BY %s", columns, QUOTED(view), columns);
        ck_assert_msg(strcmp(rows(select), rows_of(full, select)) == 0, "%.*s differs", QUOTED(view));
    }
}

static const char *const ways[] = {"tsdb import --summary " CAPTURES, "tsdb merge --summary full.db",
                                   "tsdb merge --summary --db between.db full.db && tsdb merge between.db"};

LOOP_TEST(a_summary_has_the_same_views_and_no_events, COUNT_OF(ways)) {
    import_all("--db full.db");
    run("tsdb import --summary --name first \"$CASES/stalls/modules.log\"");
    run(ways[i]);
    assert_same_views("full.db");
    for (size_t n = 0; n < COUNT_OF(event_tables); n++)
        assert_rows(format("SELECT count(*) FROM %s", event_tables[n]), "0");
    assert_rows("SELECT peak_allocated_bytes FROM memory_summary", "512");
    const char *outputs = "tsdb report simulated-cuda fused-1 simulated-etw simulated-metal --all --db %s"
                          " && tsdb compare simulated-cuda fused-1 --per step --format json --db %s"
                          " && tsdb export simulated-stalls --format folded --db %s";
    ck_assert(strcmp(run(format(outputs, "full.db", "full.db", "full.db")),
                     run(format(outputs, "session.db", "session.db", "session.db"))) == 0);
    run("tsdb check && tsdb check --repair && tsdb report --format html && tsdb remove first");
    assert_same_views("full.db");
}

TEST(an_older_session_can_be_summarized) {
    unpack_fixture(1);
    run("mv session.db old.db && tsdb merge --summary old.db && tsdb upgrade --db old.db && tsdb check");
    assert_same_views("old.db");
    assert_rows("SELECT count(*) FROM intervals", "0");
}

static const char *const needing_events[] = {"export simulated-cuda --format chrome",
                                             "export simulated-cuda --format folded",
                                             "export simulated-etw --format pprof --from 1ms",
                                             "stalls --layer simulated-stalls",
                                             "query 'SELECT count(*) FROM\nKernel_Ops'",
                                             "report simulated-cuda --step 10",
                                             "report simulated-cuda --format html",
                                             "report simulated-stalls",
                                             "compare simulated-gpu-intervals simulated-gpu-intervals --pid 1"};

LOOP_TEST(what_needs_events_says_so_and_where_they_were, COUNT_OF(needing_events)) {
    import_all("--summary");
    const char *said = shell(format("tsdb %s 2>&1 | tr '\\n' ' '", needing_events[i])).out;
    assert_has(said, "is a summary");
    bool is_page = strstr(needing_events[i], "html");
    assert_has(said, is_page ? "ource was simulated-cuda.json.gz" : format("ource was %s/", getenv("SAMPLES")));
}

TEST(a_full_import_fills_a_summary_in_and_only_replace_goes_back) {
    const char *import = "tsdb import %s \"$SAMPLES/simulated-cuda.json.gz\"";
    assert_has(run(format(import, "--summary")), "kept as a summary");
    assert_has(run(format(import, "--summary")), "Already imported");
    assert_has(run(format(import, "")), "Filled in the summary");
    assert_has(run(format(import, "--summary")), "Already imported");
    assert_rows("SELECT is_summary, (SELECT count(*) > 0 FROM launches) FROM layers", "0|1");
    assert_has(run(format(import, "--summary --replace")), "Replaced");
    assert_rows("SELECT is_summary, (SELECT count(*) FROM launches) FROM layers", "1|0");
}

static void import_job(const char *db, int ranks, int straggler) {
    run(format(
        "python3 \"$SOURCE/bench/make-job\" job%d --ranks %d --straggler %d && tsdb import --db %s --summary --run r job%d",
        ranks, ranks, straggler, db, ranks));
}

TEST(a_runs_report_names_the_straggler_and_its_cause_in_two_screens) {
    import_job("session.db", 60, 41);
    const char *report = run("tsdb report r");
    assert_has(report, "==\nRank 41 holds the others up: in collectives, the median rank waits 2 ms longer");
    assert_has(report, "41  op_gpu  aten::mm  10.00 ms     8.000 ms  2.000 ms");
    assert_has(report, "rank 41 (+25%)");
    ck_assert_int_lt((int)text_count_newlines(text_of(report)), 80);
    assert_rows("SELECT DISTINCT wait_ns FROM rank_summary WHERE rank <> 41", "2000000");
    assert_rows("SELECT wait_ns, others_wait_for_it FROM rank_summary WHERE layer = 'rank41'", "0|1");
}

TEST(an_even_job_has_no_straggler) {
    import_job("session.db", 4, -1);
    assert_has(run("tsdb report r"), "None of the 4 ranks holds the others up");
    assert_lacks(run("tsdb report r"), "spent longer");
}

TEST(matching_collectives_takes_work_in_step_with_the_ranks) {
    import_job("small.db", 10, 3);
    import_job("large.db", 40, 3);
    const char *queries[] = {"SELECT * FROM rank_summary",
                             "SELECT * FROM rank_summary WHERE run = 'r' ORDER BY rank",
                             "SELECT * FROM rank_summary WHERE layer = 'rank1'",
                             "SELECT * FROM rank_summary WHERE layer IN (SELECT name FROM layers)",
                             "SELECT * FROM rank_summary WHERE layer_id IN (SELECT id FROM layers WHERE run = 'r')",
                             "SELECT * FROM rank_summary WHERE run IN (SELECT run FROM layers)"};
    for (size_t n = 0; n < COUNT_OF(queries); n++)
        ck_assert_int_lt(work_of("large.db", queries[n]), 5L * work_of("small.db", queries[n]));
}

TEST(one_ranks_row_does_not_match_the_collectives_of_other_runs) {
    import_job("session.db", 4, 3);
    const char *query = "SELECT * FROM rank_summary WHERE layer = 'rank1'";
    int alone = work_of("session.db", query);
    run("python3 \"$SOURCE/bench/make-job\" other --ranks 20 && tsdb import --summary --run other other");
    ck_assert_int_lt(work_of("session.db", query), 3L * alone / 2);
}

TEST(a_list_of_layers_has_its_collectives_matched_once) {
    import_job("session.db", 12, 3);
    const char *listed =
        "SELECT * FROM rank_summary WHERE layer IN ('rank0', 'rank1', 'rank2', 'rank3', 'rank4', 'rank5')";
    ck_assert_int_lt(work_of("session.db", listed), 2L * work_of("session.db", "SELECT * FROM rank_summary"));
}

/* Rank 2 joins each collective last. The trace of rank 1, which waits as long as rank 0, ends early. */
TEST(a_short_trace_is_not_taken_for_the_straggler) {
    for (int rank = 0; rank < 3; rank++) {
        Buffer events = {0};
        for (int step = 0, length = rank == 2 ? 1000 : 3000; step < (rank == 1 ? 3 : 12); step++)
            buffer_printf(&events, KERNEL("ncclKernel_AllReduce", % d, % d, 1), 10000 * step + 3000 - length,
                          length + (rank == 2 ? step % 2 * 900 : 0));
        write_json("t.json", format("[%s", keep(&events)));
        run(format("tsdb import --run r --repeat 1 --rank %d --name rank%d t.json", rank, rank));
    }
    assert_rows("SELECT rank, others_wait_for_it, shared, is_short FROM rank_summary ORDER BY rank",
                "0|0|3|0\n1|0|3|1\n2|1|3|0");
    const char *report = run("tsdb report r --format markdown");
    assert_has(report, "Rank 2 holds the others up");
    assert_has(report,
               "The trace of rank 1 is short, so ranks are compared over the 3 of 12 collectives that all have.");
}

TEST(the_summary_of_a_trace_with_only_points_is_not_empty) {
    write_json("i.json", "[{'ph':'i','name':'a','ts':1}]");
    write_json("c.json", "[{'ph':'C','name':'a','ts':1,'args':{'v':1}}]");
    write_json("none.json", "{'traceEvents':[]}");
    run("tsdb import --summary i.json c.json none.json");
    assert_rows("SELECT layer FROM layer_contents WHERE events ORDER BY layer", "c\ni");
}
