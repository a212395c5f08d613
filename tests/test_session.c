/* The file: its schema, its upgrades, and merging, checking and removing layers. */
#include <unistd.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "session/query.h"
#include "session/schema.h"
#include "support.h"

#define SCHEMA "SELECT type, name, sql FROM sqlite_master ORDER BY name; PRAGMA user_version; PRAGMA application_id"

TEST(migrating_gives_the_same_schema_as_creating) {
    import_events(OP("a", 1, 1));
    VECTOR(const char *) steps = {0};
    for (const EmbeddedFile *file = NULL; (file = embedded_next("migrations/", file));)
        PUSH(steps, file->text);
    Session migrated = {.path = "migrated.db"};
    Error error;
    sqlite3_open(migrated.path, &migrated.db);
    ck_assert(schema_migrate(&migrated, steps.items, 0, (int)steps.count, &error));
    session_close(&migrated);
    free(steps.items);
    write_file("created", rows(SCHEMA));
    write_file("migrated", rows_of("migrated.db", SCHEMA));
    run("diff created migrated");
}

TEST(a_migration_keeps_layers_and_what_users_added) {
    import_events(OP("a", 1, 1));
    rows(
        "CREATE TABLE mine (x); INSERT INTO mine VALUES (7); CREATE VIEW my_view AS SELECT name FROM interval_details");
    run("faulty-tsdb none 0 migrate");
    assert_rows(
        "SELECT x, name, (SELECT added FROM intervals), (SELECT user_version FROM pragma_user_version) FROM mine, my_view",
        format("7|a|1|%d", schema_version() + 1));
    run("cp session.db before");
    assert_fails("tsdb layers", 1, "newer tsdb");
    assert_fails("tsdb import t.json", 1, "newer tsdb");
    run("cmp session.db before");
}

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
    /* Root may write anywhere, so it asks as nobody. */
    const char *as_other = geteuid() == 0 ? "setpriv --reuid 65534 ./tsdb" : "./tsdb";
    assert_has(run(format("chmod a+rx . .. && cp \"$(command -v tsdb)\" . && %s report --db d/s.db", as_other)),
               "Top ops");
    assert_fails(format("%s remove --db d/s.db no-ids", as_other), 1, "readonly");
    ck_assert_str_eq(run("ls -A d"), "s.db\n");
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
            " FROM _views v, pragma_table_info(v.name) c WHERE c.name NOT GLOB '*_id' AND v.name NOT IN ('layer_diff', '_intervals') GROUP BY v.name",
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

static const char *const tamperings[] = {
    "UPDATE ops SET gpu_time_ns = gpu_time_ns + 1",
    "DELETE FROM stages WHERE id = 1",
    "UPDATE stall_reports SET weight_ms = 0",
    "DELETE FROM samples WHERE id = 1",
    "DELETE FROM tracks WHERE id = 1",
    "DROP VIEW costs",
    "UPDATE ops SET cpu_time_ns = cpu_time_ns + 9",
    "DELETE FROM steps",
};

LOOP_TEST(check_finds_what_does_not_add_up, COUNT_OF(tamperings)) {
    import_samples();
    assert_has(run("tsdb check"), "ok");
    rows(tamperings[i]);
    assert_fails("tsdb check", 1, "problem");
}

TEST(check_finds_a_damaged_page) {
    import_samples();
    assert_fails("dd if=/dev/zero of=session.db bs=8192 seek=80 count=2 conv=notrunc; tsdb check", 1, "problem");
}

TEST(a_session_of_format_version_1_opens_whole) {
    run("gzip -dc \"$SOURCE/tests/fixtures/format-1.db.gz\" > session.db && tsdb check && tsdb report && tsdb report --format html");
    assert_rows("SELECT count(DISTINCT format) FROM layers", "5");
    write_file("answers", format("%s\n", rows(read_file(format("%s/tests/fixtures/format-1.sql", getenv("SOURCE"))))));
    run("diff answers \"$SOURCE/tests/fixtures/format-1.txt\"");
    import_events(OP("a", 1, 1));
    run("tsdb check");
}
