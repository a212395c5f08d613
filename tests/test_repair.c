/* Sessions that were edited by hand: finding what that left, mending it, and doing no further harm. */
#include "derive/derivations.h"
#include "support.h"

static const char *const edits[] = {
    "DELETE FROM layers WHERE id IN (1, 2)",
    "DELETE FROM interval_ranges",
    "DROP VIEW costs",
    "DROP INDEX launches_by_track",
    "DROP TABLE flows",
    "DROP TABLE stages",
    "DELETE FROM intervals",
    "DELETE FROM intervals WHERE id % 7 = 1",
    "DELETE FROM launches WHERE id % 2",
    "DELETE FROM tracks WHERE id % 2",
    "DELETE FROM frames WHERE id % 2",
    "DELETE FROM samples WHERE id = 1",
    "DELETE FROM stages WHERE id = 1",
    "DELETE FROM stall_reports WHERE id % 2",
    "DELETE FROM steps",
    "DELETE FROM name_totals",
    "UPDATE ops SET gpu_time_ns = gpu_time_ns + 1",
    "UPDATE ops SET cpu_time_ns = cpu_time_ns + 9",
    "UPDATE stall_reports SET weight_ms = 0",
};

LOOP_TEST(check_finds_what_an_edit_leaves_and_repair_mends_it, COUNT_OF(edits)) {
    import_samples();
    assert_has(run("tsdb check"), "ok");
    rows(edits[i]);
    assert_fails("tsdb check", 1, "problem");
    assert_has(run("tsdb check --repair"), "ok");
    run("tsdb check && tsdb report && sqlite3 session.db 'SELECT * FROM costs'");
}

/* No list is kept here, so that a new derivation is tried as soon as it has its line. */
LOOP_TEST(check_finds_a_change_to_any_derived_table, DERIVATION_COUNT) {
    import_samples();
    import_events(SPAN("python_function", "nn.Module: Linear_0", 1, 0, 9, "") OP("a", 1, 5) CALL(2, 1)
                      KERNEL("k", 4, 2, 1) "{'ph':'i','name':'[memory]','ts':1,'args':{'Bytes':1}},");
    run("tsdb import \"$SAMPLES/clang-compile.json.gz\" && cp session.db sound.db");
    for (const char *const *table = derivations[i].tables; *table; table++) {
        const char *column = rows(format(
            "SELECT name FROM pragma_table_info(%Q) WHERE name NOT GLOB '*id' ORDER BY type = 'INTEGER' AND \"notnull\" DESC, cid DESC LIMIT 1",
            *table));
        const char *changes[] = {format("DELETE FROM %s", *table),
                                 format("UPDATE %s SET %s = %s * 2 + 1000", *table, column, column)};
        for (size_t change = 0; change < (*column ? COUNT_OF(changes) : 1); change++) {
            run("cp sound.db session.db");
            ck_assert_msg(strcmp(rows(format("SELECT count(*) FROM %s", *table)), "0") != 0, "no sample fills %s",
                          *table);
            rows(changes[change]);
            ck_assert_msg(shell("tsdb check").status == 1, "check misses %s", changes[change]);
            run("tsdb check --repair && tsdb check");
        }
    }
}

TEST(totals_that_are_counted_again_are_those_of_the_import) {
    import_samples();
    const char *totals = "SELECT * FROM costs; SELECT * FROM op_summary ORDER BY op_name; SELECT * FROM metrics;"
                         "SELECT * FROM module_summary; SELECT * FROM step_summary; SELECT * FROM thread_symbols;"
                         "SELECT name, module_path, input_shapes FROM ops ORDER BY name";
    const char *before = rows(totals);
    rows("DELETE FROM ops; DELETE FROM sample_totals; UPDATE stalls SET reports = 0");
    assert_has(shell("tsdb check --repair").err, "counted the totals of simulated-cuda again");
    ck_assert(strcmp(rows(totals), before) == 0);
    assert_rows("SELECT count(*) FROM import_notes WHERE code = 'recounted'", "3");
}

TEST(repair_leaves_a_sound_session_as_it_is) {
    import_samples();
    run("sqlite3 session.db .dump | grep -v _id_marks > before");
    ck_assert_str_eq(shell("tsdb check --repair").err, "");
    run("sqlite3 session.db .dump | grep -v _id_marks | diff - before");
}

TEST(check_finds_a_damaged_page) {
    import_samples();
    const char *page = rows("SELECT rootpage - 1 FROM sqlite_master WHERE name = 'intervals'");
    assert_fails(format("dd if=/dev/zero of=session.db bs=8192 seek=%s count=1 conv=notrunc; tsdb check", page), 1,
                 "problem");
}

LOOP_TEST(a_session_restored_from_a_dump_is_recognised_and_mended, 2) {
    if (i)
        unpack_fixture(1);
    else
        import_samples();
    const char *costs = run("tsdb query 'SELECT * FROM costs'");
    run("sqlite3 session.db .dump > dump && rm session.db && sqlite3 session.db < dump && cp session.db before");
    assert_fails("tsdb layers", 1, "check --repair");
    assert_fails("tsdb import \"$CASES/chrome/no-ids.json\"", 1, "restored from a dump");
    run("cmp session.db before && tsdb check --repair");
    ck_assert(strcmp(run("tsdb query 'SELECT * FROM costs'"), costs) == 0);
    assert_rows("PRAGMA auto_vacuum", "1");
}

static const char *const emptied[] = {"intervals", "tracks", "argument_sets", "frames", "stacks", "stalls"};

LOOP_TEST(ids_of_rows_that_were_deleted_by_hand_never_go_to_another_layer, 2 * COUNT_OF(emptied)) {
    const char *import = "tsdb import --run later \"$SAMPLES\"/simulated-*";
    if (i % 2)
        unpack_fixture(1);
    else
        import_samples();
    const char *earlier = rows("SELECT group_concat(name, ' ') FROM layers");
    rows(format("DELETE FROM %s", emptied[i / 2]));
    run(format("%s && tsdb remove %s && tsdb check && %s --db clean.db", import, earlier, import));
    const char *totals = "SELECT count(*), sum(self_ns) FROM intervals; SELECT count(*) FROM op_kernel_map;"
                         "SELECT count(*) FROM stack_frames";
    ck_assert_str_eq(rows(totals), rows_of("clean.db", totals));
}

TEST(a_new_layer_never_takes_over_the_kernels_of_ops_that_were_deleted) {
    import_events(OP("a", 0, 9) CALL(1, 1) KERNEL("k", 5, 1, 1));
    rows("DELETE FROM ops");
    run("tsdb import --name again t.json");
    assert_rows("SELECT count(*) FROM ops JOIN op_kernel_map ON op_id = id", "1");
}
