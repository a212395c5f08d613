/* The file: what may open it, its schema, and merging and removing layers. */
#include "support.h"

LOOP_TEST(a_file_that_is_no_session_is_refused_untouched, 3) {
    write_json("t.json", "[" OP("a", 1, 1));
    write_file("session.db", i == 0 ? "my notes, which are not a database at all\n" : i == 1 ? "x" : "");
    if (i == 2)
        rows("CREATE TABLE layers (id)");
    run("cp session.db before");
    assert_fails("tsdb import t.json", 1, "not a tsdb session");
    assert_fails("tsdb report", 1, "not a tsdb session");
    assert_fails("tsdb merge --db other.db session.db", 1, "not a tsdb session");
    run("cmp session.db before && test ! -e other.db");
}

TEST(a_session_at_rest_is_one_file_that_reads_from_a_read_only_folder) {
    run("mkdir d && tsdb import --db d/s.db \"$CASES/chrome/no-ids.json\" && chmod a-w d d/s.db");
    assert_has(run(as_nobody("report --db d/s.db")), "Top ops");
    assert_fails(as_nobody("remove --db d/s.db no-ids"), 1, "d/s.db, which is read-only");
    ck_assert_str_eq(run("ls -A d"), "s.db\n");
}

TEST(messages_name_the_true_cause) {
    write_json("t.json", "[" OP("a", 1, 1));
    run("mkdir d && tsdb import --db d/s.db t.json && chmod a+w d/s.db && chmod a-w d");
    assert_fails(as_nobody("import --db d/new.db t.json"), 1, "/d is read-only");
    assert_fails(as_nobody("merge --db d/new.db d/s.db"), 1, "/d is read-only");
    assert_fails(as_nobody("remove --db d/s.db t"), 1, "needs a journal there");
    assert_fails("tsdb import --db missing/s.db t.json", 1, "there is no folder missing");
    assert_fails(format("chmod 0 d/s.db; %s", as_nobody("layers --db d/s.db")), 1, "cannot read d/s.db: Permission");
}

TEST(every_column_has_a_comment_that_schema_shows) {
    import_events(OP("a", 1, 1));
    assert_rows(
        "SELECT m.name, c.name FROM sqlite_master m, pragma_table_xinfo(m.name) c"
        " WHERE m.type IN ('table', 'view') AND m.name NOT GLOB '_*' AND m.name NOT GLOB 'sqlite*' AND (m.type = 'table' OR c.name NOT IN ('layer', 'layer_id'))"
        " AND substr(substr(m.sql, instr(replace(m.sql, ',', ' '), char(10) || '    ' || c.name || ' ') + 1), 1, instr(substr(m.sql,"
        " instr(replace(m.sql, ',', ' '), char(10) || '    ' || c.name || ' ') + 1), char(10))) NOT LIKE '    ' || c.name || '%-- %'",
        "");
}

TEST(removing_gives_the_space_back) {
    import_events(OP("a", 1, 1));
    long before = strtol(run("wc -c < session.db"), NULL, 10);
    import_samples();
    ck_assert_int_gt(strtol(run("wc -c < session.db"), NULL, 10), before);
    run("tsdb remove $(tsdb __complete remove simulated) && tsdb check");
    ck_assert_int_eq(strtol(run("wc -c < session.db"), NULL, 10), before);
    assert_rows("SELECT name, (SELECT count(*) FROM op_kernel_map) FROM intervals", "a|0");
}

/* Every view's rows, but for ids, which a merge moves. */
static const char *all_answers(const char *db, const char *layers) {
    return rows_of(
        db,
        rows(format(
            "SELECT printf('SELECT %%s FROM %%s WHERE layer GLOB ''%s'' ORDER BY %%s;', group_concat(c.name), v.name, group_concat(c.name))"
            " FROM _views v, pragma_table_info(v.name) c WHERE c.name NOT GLOB '*_id' AND v.name NOT IN ('layer_diff', 'run_diff', 'run_findings', 'device_peaks', 'contents', '_intervals', '_repeat_ranks', '_revisions') GROUP BY v.name",
            layers)));
}

TEST(merged_layers_answer_as_they_did_at_home) {
    import_samples();
    run("tsdb import --db all.db --run x \"$SAMPLES\"/simulated-* && for n in $(tsdb __complete --db all.db remove ''); do tsdb rename --db all.db $n x$n; done");
    run("tsdb merge --db all.db session.db && tsdb check --db all.db");
    ck_assert(strcmp(all_answers("all.db", "simulated*"), all_answers("session.db", "simulated*")) == 0);
    assert_has(run("tsdb merge --db all.db *.db"), "is already there");
    ck_assert_str_eq(rows_of("all.db", "SELECT count(*) FROM layers"), "9");
}

TEST(ranks_imported_apart_merge_into_one_repeat) {
    write_json("t.json", "[" OP("a", 1, 1));
    run("for rank in 0 1; do tsdb import --db $rank.db --run r --rank $rank t.json; done; tsdb merge 0.db 1.db");
    assert_rows("SELECT name, repeat, rank FROM layers", "t|1|0\nt-2|1|1");
    run("for n in a b c d; do tsdb import --db 2.db --name $n --run r --rank 0 t.json; done; tsdb remove --db 2.db b c && tsdb merge 2.db");
    assert_rows("SELECT name, repeat FROM layers WHERE id > 2", "a|2\nd|4");
}

TEST(a_merge_lands_whole_or_not_at_all) {
    import_events(OP("a", 1, 1));
    run("tsdb import --db good.db \"$CASES/chrome/no-ids.json\" && tsdb import --db bad.db \"$CASES/metal/overlap.log\" && cp session.db before");
    rows_of("bad.db", "DROP TABLE stages");
    assert_fails("tsdb merge good.db bad.db", 1, "stages");
    run("cmp session.db before");
}

TEST(a_merge_copies_every_column_of_ours_and_those_of_the_users_that_fit) {
    import_events(OP("a", 1, 1));
    run("tsdb import --db all.db \"$CASES/chrome/no-ids.json\"");
    rows("ALTER TABLE layers ADD note; ALTER TABLE ops ADD \"my score\"; UPDATE layers SET note = x'00ff'");
    rows_of("all.db", "ALTER TABLE layers ADD note");
    assert_has(run("tsdb merge --db all.db session.db 2>&1"), "your column ops.my score was not copied");
    const char *select =
        rows("SELECT printf('SELECT %s FROM layers WHERE name = ''t''', group_concat('quote(' || name || ')'))"
             " FROM pragma_table_info('layers') WHERE name <> 'id'");
    assert_has(rows(select), "X'00FF'");
    ck_assert_str_eq(rows_of("all.db", select), rows(select));
}

TEST(a_merge_refuses_references_that_would_land_in_another_layer) {
    import_events(OP("a", 0, 9) CALL(1, 1) KERNEL("k", 5, 1, 1));
    rows("DELETE FROM intervals");
    assert_fails("tsdb merge --db all.db session.db", 1, "check --repair");
    run("test ! -e all.db");
}

TEST(runs_are_removed_and_renamed_only_when_marked) {
    run("tsdb import --run old \"$SAMPLES/fused\" && tsdb import --run new \"$SAMPLES/by-hand\"");
    assert_fails("tsdb remove old", 1, "run:old means the whole run");
    assert_fails("tsdb remove run:older", 1, "no run named older");
    assert_fails("tsdb rename run:new old", 1, "already a run named old");
    assert_has(run("tsdb remove run:old fused-1"), "Removed fused-5\n");
    run("tsdb rename run:new old && tsdb report run:old && tsdb check");
    assert_rows("SELECT run, count(*), min(name) FROM layers", "old|5|by-hand-1");
    assert_has(run("tsdb import --run old \"$SAMPLES/by-hand\""), "Already imported as by-hand-5");
    ck_assert_str_eq(run("tsdb __complete remove r"), "run:old\n");
}
