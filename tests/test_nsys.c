#include "support.h"

#define SAMPLE "simulated-nsys.sqlite.gz"
#define THREAD "(4242 << 24 | 4242)"

LOOP_TEST(damaged_rows_are_named_or_salvaged, 30) {
    unpack_database(SAMPLE, "");
    assert_damage_is_survived((uint64_t)i + 1);
}

TEST(an_export_arrives_like_any_capture_and_keeps_its_secrets) {
    unpack_database(SAMPLE, "CREATE VIEW ThreadNames AS SELECT 1 AS globalTid, 0 AS nameId");
    run("mkdir d && cp capture.db d && tsdb import d && tsdb import --name piped - < capture.db && tsdb check");
    assert_rows("SELECT count(*) FROM launches GROUP BY layer_id", "200\n200");
    run("! grep -q simulated-secret session.db && test \"$(ls d)\" = capture.db");
}

static const struct {
    const char *change, *message;
} refusals[] = {
    {"ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN streamId", "no such column: streamId"},
    {"UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 0 WHERE rowid = 5",
     "row 5 of CUPTI_ACTIVITY_KIND_KERNEL: end is before the start"},
    {"DELETE FROM StringIds WHERE id = 3", "demangledName refers to a string that is not there"},
    {"CREATE TABLE META_DATA_EXPORT AS SELECT 'EXPORT_SCHEMA_VERSION_MAJOR' AS name, '4' AS value",
     "newer than version 3"},
    {"DROP TABLE StringIds", "neither an Nsight Systems export nor"},
};

LOOP_TEST(what_cannot_be_read_is_named, COUNT_OF(refusals)) {
    unpack_database(SAMPLE, refusals[i].change);
    assert_fails("tsdb import capture.db", 1, refusals[i].message);
}

TEST(a_report_file_and_a_cut_off_export_are_refused) {
    assert_fails("echo NVIDIA Tegra Profiler Report > a.nsys-rep; tsdb import a.nsys-rep", 1, "nsys export -t sqlite");
    unpack_database(SAMPLE, "");
    assert_fails("head -c 20000 capture.db | tsdb import -", 1, "malformed");
}

TEST(processes_keep_their_own_correlations_and_backtraces_are_no_calls) {
    unpack_database(
        SAMPLE,
        "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (9, 19, 0, 1, 7, 2, 77 << 24, 3, 3, 1, 1, 1, 1, 1, 1, 1);"
        "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1, 2, 67, 77 << 24, 2, 1, 0, 5)");
    run("tsdb import capture.db");
    assert_rows("SELECT method, count(*) FROM kernel_ops GROUP BY method", "correlation|200\nno_launch_call|1");
    assert_rows("SELECT DISTINCT name FROM intervals WHERE category = 'cuda_runtime' ORDER BY name",
                "cudaLaunchKernel\ncudaMemcpyAsync");
}

TEST(ranges_give_ops_shapes_steps_and_marks) {
    unpack_database(SAMPLE,
                    "DELETE FROM NVTX_EVENTS; INSERT INTO NVTX_EVENTS VALUES"
                    " (1, 9, 59, 'aten::mm, seq = 1, sizes = [[8, 4], [4, 2]], input_op_ids = [(2,0)]', " THREAD
                    ", NULL, NULL),"
                    " (0, NULL, 59, 'ProfilerStep#3', " THREAD ", NULL, NULL), (2, 5, 60, 'a, b', " THREAD ", 1, NULL),"
                    " (3, NULL, 34, 'here', " THREAD ", NULL, NULL), (0, NULL, 39, 'main', " THREAD ", NULL, NULL)");
    run("tsdb import capture.db");
    assert_rows("SELECT input_shapes, flops FROM op_rates WHERE op_name = 'aten::mm'", "[[8,4],[4,2]]|128");
    assert_rows("SELECT step, launches FROM step_summary", "3|200");
    assert_rows("SELECT i.name FROM intervals i JOIN tracks t ON t.id = track_id WHERE kind = 'async'", "a, b");
    assert_rows("SELECT instants.name, tracks.name FROM instants JOIN tracks ON tracks.id = track_id", "here|main");
}

TEST(whole_graphs_and_cpu_samples_are_stored) {
    unpack_database(
        SAMPLE,
        "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE AS SELECT *, 4 AS graphId FROM CUPTI_ACTIVITY_KIND_MEMCPY;"
        "CREATE TABLE COMPOSITE_EVENTS AS SELECT 1 AS id, 5 AS start, " THREAD " AS globalTid, 0 AS cpu;"
        "INSERT INTO StringIds VALUES (10, 'main'), (11, '0x1f'), (12, '/home/me/app');"
        "CREATE TABLE SAMPLING_CALLCHAINS (id, symbol, module, unresolved, stackDepth);"
        "INSERT INTO SAMPLING_CALLCHAINS VALUES (1, 10, 12, NULL, 1), (1, 11, 12, 1, 0)");
    assert_has(run("tsdb import capture.db 2>&1"), "--cuda-graph-trace=node");
    assert_rows("SELECT launches FROM kernel_summary WHERE kernel_name = 'CUDA graph 4'", "2");
    assert_rows("SELECT stack FROM folded_stacks", "main;app+0x1f");
}

TEST(a_layer_exports_and_compares_like_a_pytorch_one) {
    run("tsdb import --name nsight \"$SAMPLES/databases/" SAMPLE
        "\" && tsdb import \"$SAMPLES/simulated-cuda.json.gz\"");
    assert_has(run("tsdb compare nsight simulated-cuda --kind kernel --format csv | grep 'Memcpy HtoD'"), ",untested,");
    assert_has(run("tsdb report nsight | sed -n 2p"), "is compute-bound");
    run("tsdb export nsight --format chrome | tsdb import --name again -");
    assert_rows("SELECT count(*) FROM layer_diff WHERE base_layer = 'nsight' AND new_layer = 'again' AND delta", "0");
}

TEST(the_marks_of_a_cut_stack_are_no_functions) {
    unpack_database(
        SAMPLE,
        "INSERT INTO StringIds VALUES (9001, 'work'), (9002, '[Max depth]'), (9003, '[Broken backtraces]');"
        "DROP TABLE IF EXISTS COMPOSITE_EVENTS; DROP TABLE IF EXISTS SAMPLING_CALLCHAINS;"
        "CREATE TABLE COMPOSITE_EVENTS (id, start, globalTid, cpu); INSERT INTO COMPOSITE_EVENTS VALUES (1, 10, 1, 0), (2, 20, 1, 0);"
        "CREATE TABLE SAMPLING_CALLCHAINS (id, symbol, module, unresolved, stackDepth);"
        "INSERT INTO SAMPLING_CALLCHAINS VALUES (1, 9001, NULL, 0, 0), (1, 9002, 9002, 0, 1), (2, 9001, NULL, 0, 0), (2, 9003, 9003, 0, 1)");
    run("tsdb import capture.db");
    assert_rows("SELECT stack, weight FROM folded_stacks; SELECT count FROM import_notes WHERE code = 'cut_stacks'",
                "work|2\n2");
}

LOOP_TEST(a_table_of_events_that_is_not_read_is_counted, 2) {
    unpack_database(i ? "simulated-rocpd.db.gz" : SAMPLE,
                    "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL_V2 (start, \"end\"); CREATE TABLE unused (start);"
                    "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL_V2 VALUES (1, 2), (3, 4)");
    assert_has(
        run("tsdb import capture.db 2>&1"),
        "unread_tables (2): rows of tables that tsdb does not read were skipped (2 of CUPTI_ACTIVITY_KIND_KERNEL_V2)");
}
