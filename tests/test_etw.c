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

#define KERNEL_SAMPLE "SampledProfile,1000,game.exe (41),77,0xfffff8005e200000,3,nt!Start,nt!Copy,1,Unbatched\n"

TEST(xperf_gives_both_halves_of_a_stack_and_names_marks_and_losses) {
    write_file("t.csv", "BeginHeader\nEndHeader\nOS Version: 10.0, Trace Size: 2KB, Events Lost: 48, Buffers lost: 1\n"
                        "ThreadName, 0, game.exe (41), 77, \"Render\"\nMark, 1500, level, two\n" KERNEL_SAMPLE
                        "Stack,1000,77,1,0xfffff8005e200000,nt!Copy\nStack,1000,77,2,0xfffff8005e200001,nt!Fault\n"
                        "Stack,1000,77,1,0x7ff6a0000000,game.exe!load\nStack,1000,77,2,0x7ff6a0000001,game.exe!main\n");
    run("tsdb import t.csv");
    assert_rows("SELECT stack FROM folded_stacks", "game.exe!main;game.exe!load;nt!Fault;nt!Copy");
    assert_rows("SELECT name FROM thread_summary", "Render");
    assert_rows("SELECT name, time_ns FROM app_events", "level, two|1500000");
    assert_rows("SELECT code, count FROM import_notes", "events_lost|48");
    assert_rows("SELECT module, self, total FROM binary_summary ORDER BY module", "game.exe|0|1\nnt|1|1");
}

TEST(a_dump_that_a_spreadsheet_quoted_reads_like_the_original) {
    write_file("t.csv",
               "\"BeginHeader\",,\n\"EndHeader\",,\n\" SampledProfile\",1000,\" \"\"Unknown\"\" (41)\",77,\" 0x10\",3,"
               "\" a!b\",\" a!f<int\",\"0>\",1,\" Unbatched\"\n");
    run("tsdb import t.csv");
    assert_rows("SELECT pid, symbol FROM thread_symbols", "41|a!f<int,0>");
}

#define FRAME_AT(qpc) "{'pid':1,'event':'Frame','qpc':" #qpc ",'data':{'Kind':'Present','QPCFrequency':1000}}\n"
#define SAMPLE_AT(qpc, pid, tid, symbol)                                                                               \
    "{'pid':" #pid ",'event':'SampledProfile','qpc':" #qpc ",'data':{'ThreadId':" #tid ",'Symbol':'" symbol "'}}\n"

TEST(a_slow_frame_is_blamed_on_what_its_process_ran) {
    write_json("t.jsonl", SAMPLE_AT(150, 1, 5, "draw") SAMPLE_AT(0, 1, 5, "draw") FRAME_AT(0) FRAME_AT(10) FRAME_AT(20)
                              FRAME_AT(120) FRAME_AT(130) SAMPLE_AT(30, 1, 5, "compile") SAMPLE_AT(40, 1, 6, "compile")
                                  SAMPLE_AT(50, 1, 5, "draw") SAMPLE_AT(60, 2, 9, "scan") SAMPLE_AT(61, 1, 0, "idle"));
    run("tsdb import t.jsonl");
    assert_rows("SELECT kind, start_ns, duration_ns, samples, top_symbol, hot_function FROM slow_moments",
                "frame|20000000|100000000|3|compile|compile");
    assert_rows("SELECT value FROM headlines WHERE name = 'longest frame (Present)'", "100000000.0");
    ck_assert_str_eq(run("tsdb export t --format folded --from 20ms --to 120ms --pid 1 --no-idle | sort"),
                     "compile 2\ndraw 1\n");
    ck_assert_str_eq(run("tsdb export t --format folded --tid 6"), "compile 1\n");
    assert_fails("tsdb export t --format folded --tid 66", 1, "t has no thread 66");
}
