#include "support.h"

TEST(xperf_stacks_find_their_samples) {
    run("tsdb import \"$CASES/etw/xperf.csv\"");
    assert_rows("SELECT stack, weight FROM folded_stacks ORDER BY weight",
                "emu.exe!main;emu.exe!Base<Vector,0>::f|1\nntoskrnl.exe!PoIdle|3");
    assert_rows("SELECT pid, tid, processor FROM thread_processors ORDER BY pid", "0|0|0\n42|7|2");
    assert_rows("SELECT code, count FROM import_notes", "unmatched_stack|1");
}

TEST(a_row_cut_off_inside_its_symbol_is_damage) {
    assert_fails(
        "(cat \"$CASES/etw/xperf.csv\"; printf 'SampledProfile, 1, a (1), 7, 0x1, 0, a!main, a!array<int,16,3') | tsdb import -",
        1, "line 10");
}

TEST(a_report_leads_with_the_busiest_real_process) {
    run("tsdb import - < \"$CASES/etw/xperf.csv\"");
    assert_has(run("tsdb report --format csv"), "threads,stdin,42,7,");
    ck_assert_str_eq(run("tsdb report --format csv | grep ^threads | cut -d, -f3"), "42\n0\n");
    assert_has(run("tsdb report"), "sample counts, not CPU times");
    assert_lacks(run("tsdb report --pid 42"), "PoIdle");
    assert_fails("tsdb report --pid 43", 1, "no process 43");
}

TEST(damage_deep_in_a_file_names_its_line_on_any_number_of_threads) {
    run("gzip -dc \"$SAMPLES/simulated-etw.jsonl.gz\" | sed '2000s/qpc/qpc\"/' > t.jsonl");
    assert_fails("tsdb import --jobs 1 t.jsonl", 1, "line 2000: damaged JSON");
    assert_fails("tsdb import --jobs 4 t.jsonl", 1, "line 2000: damaged JSON");
    run("tsdb import --salvage t.jsonl");
    assert_rows("SELECT count FROM import_notes WHERE code = 'damage_skipped'", "1");
}

TEST(one_session_holds_the_threads_of_all_formats) {
    import_samples();
    run("tsdb import \"$CASES/xctrace/flat-backtrace.xml\"");
    assert_rows("SELECT count(DISTINCT format) FROM layers", "5");
    assert_rows(
        "SELECT format, max(intervals) > 0, max(samples) > 0, max(stalls) > 0 FROM thread_summary JOIN layers ON id = layer_id GROUP BY 1",
        "chrome|1|0|0\netw|0|1|0\nstalls|0|0|1\nxctrace|0|1|0");
}

TEST(an_import_counts_samples_and_the_idle_thread_weighs_nothing) {
    assert_has(run("tsdb import \"$CASES/etw/xperf.csv\""), ": 4 samples");
    assert_rows("SELECT metric, unit, total, is_default FROM metrics", "samples|samples|1|1");
    assert_lacks(run("tsdb report; tsdb compare xperf xperf --format json"), "PoIdle");
}
