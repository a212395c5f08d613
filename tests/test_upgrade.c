/* Sessions of earlier releases: reading them as they lie, and upgrading them. */
#include "session/sql/model.h"
#include "support.h"

/* ALTER TABLE words a definition differently, so tables are compared by what SQLite makes of them. */
static const char *structure_of(const char *db) {
    return rows_of(db, "SELECT m.name, c.* FROM sqlite_master m, pragma_table_xinfo(m.name) c ORDER BY m.name, c.cid;"
                       "SELECT m.name, f.\"from\", f.\"table\" FROM sqlite_master m, pragma_foreign_key_list(m.name) f"
                       " ORDER BY 1, 2;"
                       "SELECT name, sql FROM sqlite_master WHERE type IN ('index', 'view') ORDER BY name;"
                       "PRAGMA user_version; PRAGMA application_id");
}

TEST(migrating_gives_the_same_schema_as_creating) {
    unpack_fixture(1);
    run("tsdb upgrade && tsdb import --db created.db \"$CASES/chrome/no-ids.json\"");
    write_file("created", structure_of("created.db"));
    write_file("migrated", structure_of("session.db"));
    run("diff created migrated");
}

static void assert_fixture_answers(int version) {
    const char *stem = format("%s/tests/fixtures/format-%d", getenv("SOURCE"), version);
    write_file("answers", format("%s\n", rows(read_file(format("%s.sql", stem)))));
    run(format("diff answers '%s.txt'", stem));
}

TEST(a_session_of_format_version_1_opens_whole) {
    unpack_fixture(1);
    assert_fixture_answers(1);
    assert_has(shell("tsdb upgrade").err, format("from format version 1 to %d, which adds", schema_version()));
    assert_fixture_answers(1);
    assert_has(run("tsdb check && tsdb report --format html && tsdb upgrade"), "is up to date");
}

LOOP_TEST(a_session_of_each_later_format_version_opens_whole, 2) {
    unpack_fixture(2 + i);
    assert_fixture_answers(2 + i);
    run("tsdb upgrade && tsdb check && tsdb report --format html");
    assert_fixture_answers(2 + i);
}

static const char *const readings[] = {
    "layers --format json",
    "report --format json",
    "report --format html",
    "check",
    "query 'SELECT * FROM costs; SELECT * FROM headlines; SELECT * FROM tracks'",
    "merge --db other.db session.db",
};

LOOP_TEST(reading_never_writes, COUNT_OF(readings)) {
    unpack_fixture(1);
    run(format("cp session.db before && tsdb %s && cmp session.db before", readings[i]));
}

TEST(an_older_session_reads_as_its_upgrade_does) {
    unpack_fixture(1);
    const char *questions =
        "query 'SELECT * FROM costs; SELECT * FROM verdict; SELECT * FROM headlines; SELECT * FROM tracks'";
    run("mkdir d && cp session.db d && chmod a-w d d/session.db && tsdb upgrade");
    Outcome old = shell(as_nobody(format("--db d/session.db %s", questions)));
    assert_has(old.err, "`tsdb upgrade` spares the wait");
    ck_assert(strcmp(old.out, run(format("tsdb %s", questions))) == 0);
}

static const char *const writings[] = {"import \"$CASES/chrome/no-ids.json\" --run new", "rename $first x",
                                       "remove $first", "merge other.db", "check --repair"};

LOOP_TEST(every_change_upgrades_and_says_so, COUNT_OF(writings)) {
    unpack_fixture(1);
    run("cp session.db other.db");
    Outcome outcome = shell(format("first=%s; tsdb %s", rows("SELECT min(name) FROM layers"), writings[i]));
    ck_assert_int_eq(outcome.status, 0);
    assert_has(outcome.err, "upgraded session.db");
    assert_rows("PRAGMA user_version", format("%d", schema_version()));
    run("tsdb check");
}

TEST(a_change_that_fails_leaves_the_old_version) {
    unpack_fixture(1);
    Outcome outcome = shell("cp session.db before; tsdb remove nothing; cmp session.db before");
    ck_assert_int_eq(outcome.status, 0);
    assert_lacks(outcome.err, "upgraded");
}

TEST(a_newer_session_is_refused_untouched) {
    import_events(OP("a", 1, 1));
    rows(format("PRAGMA user_version = %d", schema_version() + 1));
    run("cp session.db before");
    assert_fails("tsdb layers", 1, "newer tsdb");
    assert_fails("tsdb import t.json", 1, "newer tsdb");
    assert_fails("tsdb check --repair", 1, "newer tsdb");
    run("cmp session.db before");
}

TEST(what_users_added_is_kept_under_another_name_if_tsdb_needs_it) {
    unpack_fixture(1);
    rows(
        "CREATE TABLE _ID_marks (x); INSERT INTO _id_marks VALUES (7); CREATE TABLE _id_marks_user (y);"
        "CREATE VIEW \"layer_contents\" (x) AS SELECT x + 1 FROM _id_marks; CREATE INDEX layers_by_content ON _id_marks (x);"
        "ALTER TABLE layers ADD source_path; UPDATE layers SET source_path = 'mine';"
        "CREATE VIEW broken AS SELECT * FROM gone;"
        "CREATE VIEW mine AS SELECT DISTINCT x, source_path, (SELECT count(*) > 0 FROM costs) FROM layer_contents, layers");
    Outcome reading =
        shell("tsdb query --format csv 'SELECT * FROM mine; SELECT source_path_user FROM layers LIMIT 1'");
    assert_has(reading.out, "8,mine,1\n\nsource_path_user\nmine\n");
    assert_has(reading.err, "in the copy, your view layer_contents is now called layer_contents_user");
    const char *said = shell("tsdb upgrade").err;
    assert_has(said, "your table _id_marks is now called _id_marks_user2");
    assert_has(said, "your view layer_contents is now called layer_contents_user");
    assert_has(said, "your index layers_by_content is now called layers_by_content_user");
    assert_has(said, "your column layers.source_path is now called source_path_user");
    assert_rows("SELECT * FROM mine", "8|mine|1");
    run("tsdb check");
}

/* As a build with other views would have left the session. */
static void make_views_stale(const char *release) {
    import_events(OP("a", 1, 1));
    rows(format("DROP VIEW op_shapes; CREATE VIEW op_shapes AS SELECT 'stale' AS op_name;"
                "UPDATE _views SET definition_hash = NULL WHERE name = 'op_shapes';"
                "UPDATE _session SET views_hash = 1, views_release = %Q",
                release));
}

TEST(views_change_without_a_new_format_version) {
    make_views_stale("1.0.9");
    ck_assert_str_eq(run("cp session.db before; tsdb query --format csv 'SELECT count(gpu_ns) n FROM op_shapes'"),
                     "n\n0\n");
    assert_has(shell("cmp session.db before && tsdb upgrade").err, "views of session.db were brought up to date");
    assert_rows("SELECT count(gpu_ns) FROM op_shapes; PRAGMA user_version", format("0\n%d", schema_version()));
}

TEST(the_views_of_a_later_release_are_left_in_place) {
    make_views_stale("10.0.0");
    run("tsdb rename t u");
    assert_rows("SELECT op_name FROM op_shapes", "stale");
}

TEST(a_view_that_a_user_rewrote_is_kept_when_ours_are_made_again) {
    import_events(OP("a", 1, 1));
    rows("DROP VIEW op_shapes; CREATE VIEW op_shapes AS SELECT 'mine' AS op_name; DROP VIEW op_summary");
    assert_has(shell("tsdb upgrade").err, "your view op_shapes is now called op_shapes_user");
    assert_rows("SELECT * FROM op_shapes_user; SELECT op_name FROM op_summary", "mine\na");
}

LOOP_TEST(an_older_sessions_secrets_are_gone_after_an_upgrade_or_a_merge, 2) {
    unpack_fixture(2);
    rows("UPDATE frames SET file = 'https://me:hunter2@host/a.js'");
    run(i ? "mv session.db old.db && tsdb merge old.db" : "tsdb upgrade");
    assert_rows("SELECT DISTINCT file FROM frames", "https://host/a.js");
    run("! grep -q hunter2 session.db && tsdb check");
}
