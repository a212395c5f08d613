/* Whatever goes wrong, a change lands whole or not at all, and earlier layers stay as they were.
 * Each fault is tried at a sample of its places, or with FAULT_PLACES=all at all of them. */
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#include "support.h"

static const char *const changes[] = {
    "import -j1 \"$CASES/chrome/other-spellings.json\"",
    "import -j1 \"$CASES/xctrace/sentinels.xml\"",
    "import -j1 \"$CASES/metal/overlap.log\"",
    "import -j1 \"$CASES/etw/window.jsonl\"",
    "import -j1 \"$CASES/stalls/modules.log\"",
    "remove no-ids",
    "merge other.db",
    "upgrade",
};
enum { IMPORTS = 5 };
enum { SAMPLE = 32, LARGE_SAMPLE = 200, ALL = 1 << 30 };

/* Opening the file plays back any journal. */
static const char *contents(void) {
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    return rows(rows(
        "SELECT 'PRAGMA user_version; SELECT id, name FROM layers; SELECT count(*) FROM sqlite_master;' ||"
        " group_concat('SELECT * FROM ' || name, ';') FROM sqlite_master WHERE type = 'table' AND name <> 'layers'"));
}

static void start_session(const char *change) {
    if (strcmp(change, "upgrade") == 0)
        unpack_fixture(1);
    else
        run("tsdb import \"$CASES/chrome/no-ids.json\" \"$CASES/stalls/one-long-stall.log\"");
    if (text_starts(text_of(change), "merge"))
        run("tsdb import --db other.db \"$CASES/etw/xperf.csv\"");
}

#define OR_SHOW " || { cat said >&2; exit 1; }"

static int number_in(const char *path) {
    return (int)strtol(read_file(path), NULL, 10);
}

/* Makes the change with no fault, on a copy. */
static int count_places(const char *fault, const char *change) {
    run(format("mkdir unharmed; cp *.db unharmed; cd unharmed && faulty-tsdb %s 0 %s" OR_SHOW, fault, change));
    return number_in("unharmed/places");
}

/* Lists the places that gave each distinct ending, one a line. `most` bounds the tries of FAULT_PLACES=all. */
static Text try_places(const char *fault, const char *change, int most) {
    bool is_thorough = text_equals(text_of(getenv("FAULT_PLACES")), text_of("all"));
    int places = count_places(fault, change), stride = 1 + (places - 1) / (is_thorough ? most : SAMPLE);
    const char *endings =
        run(format("mkdir endings && faulty-tsdb %s %d %s && ls endings" OR_SHOW, fault, stride, change));
    /* A child that left any trace in its parent would most likely change this. */
    ck_assert_int_eq(number_in("places"), places);
    ck_assert_int_gt(places, 20);
    if (is_thorough)
        printf("%s at %d of %d places: %s\n", fault, 1 + (places - 1) / stride, places, change);
    return text_of(endings);
}

static void enter(const char *folder) {
    ck_assert_int_eq(chdir(folder), 0);
}

/* Goes into the folder of the next ending. Its `out` is the place. */
static Outcome enter_ending(Text *endings) {
    Text line = text_take_until(endings, '\n');
    const char *place = format("%.*s", (int)line.length, line.bytes);
    enter(format("endings/%s", place));
    Outcome ending = {number_in("status"), place, read_file("said")};
    assert_lacks(ending.err, "Sanitizer");
    assert_lacks(ending.err, "runtime error");
    return ending;
}

static void try_each(const char *fault, const char *change, int most, const char *message) {
    start_session(change);
    const char *before = contents();
    Text endings = try_places(fault, change, most);
    enter("unharmed");
    const char *after = contents();
    enter("..");
    ck_assert(strcmp(before, after) != 0 && strcmp(contents(), after) == 0);
    int failures = 0;
    for (; endings.length; enter("../..")) {
        Outcome ending = enter_ending(&endings);
        const char *now = contents(),
                   *what = format("%s at %s: exit %d: %.1000s", fault, ending.out, ending.status, ending.err);
        bool landed = strcmp(now, after) == 0, unchanged = strcmp(now, before) == 0;
        failures += ending.status != 0;
        ck_assert_msg(landed || (unchanged && ending.status), "left neither state: %s", what);
        if (strcmp(fault, "kill") == 0)
            ck_assert_msg(ending.status == 128 + SIGKILL, "%s", what);
        /* An upgrade says that it has landed, and then goes on to refresh layers, which may fail on its own. */
        bool is_upgraded = strstr(ending.err, "now has format version");
        ck_assert_msg(landed || !is_upgraded, "%s", what);
        if (strcmp(fault, "interrupt") == 0)
            ck_assert_msg(ending.status == 128 + SIGINT &&
                              landed == (is_upgraded || !strstr(ending.err, "rolled back")),
                          "%s", what);
        if (message && ending.status)
            ck_assert_msg(ending.status == 1 && strstr(ending.err, message), "%s", what);
        /* Only the last step of a commit, cutting off freed pages, can fail after the change has landed. */
        bool may_land = text_starts(text_of(change), "remove") && strcmp(fault, "write") == 0;
        if (message && ending.status && !may_land && !is_upgraded)
            ck_assert_msg(unchanged, "failed, yet the change landed: %s", what);
    }
    ck_assert_int_gt(failures, 0);
}

LOOP_TEST(a_kill_at_any_write_harms_nothing, COUNT_OF(changes)) {
    try_each("kill", changes[i], ALL, NULL);
}

LOOP_TEST(any_write_may_fail, COUNT_OF(changes)) {
    try_each("write", changes[i], ALL, "I/O error");
}

LOOP_TEST(the_disk_may_fill_at_any_write, COUNT_OF(changes)) {
    try_each("full", changes[i], ALL, "disk is full");
}

LOOP_TEST(ctrl_c_rolls_back_says_so_and_ends_by_its_signal, COUNT_OF(changes)) {
    try_each("interrupt", changes[i], ALL, NULL);
}

LOOP_TEST(any_allocation_may_fail, COUNT_OF(changes)) {
    try_each("allocation", changes[i], ALL, "out of memory");
}

/* Nine in ten of an import's come as SQLite parses the schema, which is the same for each capture, so only the first
 * tries them all. The other commands parse several schemas. */
LOOP_TEST(any_allocation_of_sqlites_may_fail, COUNT_OF(changes)) {
    try_each("sqlite-allocation", changes[i], i == 0 ? ALL : LARGE_SAMPLE, "out of memory");
}

LOOP_TEST(any_allocation_of_sqlites_may_fail_while_an_import_writes, IMPORTS - 1) {
    try_each("late-sqlite-allocation", changes[i + 1], ALL, "out of memory");
}

static const char *const first_faults[] = {"write", "full", "allocation"};

LOOP_TEST(a_failed_first_import_leaves_no_file, COUNT_OF(first_faults)) {
    int failures = 0;
    for (Text endings = try_places(first_faults[i], changes[2], ALL); endings.length; enter("../..")) {
        Outcome ending = enter_ending(&endings);
        failures += ending.status != 0;
        if (ending.status)
            ck_assert_msg(ending.status == 1 && access("session.db", F_OK) != 0 &&
                              access("session.db-journal", F_OK) != 0,
                          "%s at %s: exit %d: %s", first_faults[i], ending.out, ending.status, ending.err);
        else
            run("tsdb check");
    }
    ck_assert_int_gt(failures, 0);
}

TEST(a_real_limit_on_file_size_is_a_clear_error) {
    import_events(OP("a", 1, 1));
    const char *before = contents();
    assert_fails("ulimit -f $(($(wc -c < session.db) / 1024)); tsdb import \"$SAMPLES/simulated-cuda.json.gz\"", 1,
                 "session.db: ");
    ck_assert(strcmp(contents(), before) == 0);
}

LOOP_TEST(a_signal_ends_an_import_that_waits_for_its_input, 2) {
    assert_fails(
        format("mkfifo pipe; tsdb import pipe & exec 3> pipe; printf '[{' >&3; sleep 0.%d; kill -TERM $!; wait $!",
               2 * i),
        128 + SIGTERM, "interrupted");
    run("test ! -e session.db");
}

LOOP_TEST(four_imports_at_once_all_land, 5) {
    run("for n in 1 2 3 4; do tsdb import --name $n \"$SAMPLES/simulated-cuda.json.gz\" & all=\"$all $!\"; done; for each in $all; do wait $each || exit; done; tsdb check");
    assert_rows("SELECT count(*), count(DISTINCT layer_id) FROM launches", "1672|4");
}

TEST(a_held_session_gives_a_wait_then_a_clear_error) {
    import_events(OP("a", 1, 1));
    sqlite3 *holder;
    sqlite3_open("session.db", &holder);
    ck_assert_int_eq(sqlite3_exec(holder, "BEGIN; SELECT * FROM layers", NULL, NULL, NULL), SQLITE_OK);
    Outcome outcome = shell("TSDB_WAIT=1 tsdb import --name b t.json");
    ck_assert_int_eq(outcome.status, 1);
    assert_has(outcome.err, "waiting for another program");
    assert_lacks(strstr(outcome.err, "waiting") + 1, "waiting");
    assert_has(outcome.err, "still locked");
    run("(tsdb import --name c t.json > said 2>&1; echo $? > status) & until grep -qs waiting said; do sleep 0.05; done");
    sqlite3_close(holder);
    ck_assert_str_eq(run("until test -s status; do sleep 0.05; done; cat status"), "0\n");
    assert_rows("PRAGMA integrity_check; SELECT layer, name FROM interval_details ORDER BY layer_id", "ok\nt|a\nc|a");
}

TEST(a_wait_can_be_refused_or_interrupted) {
    import_events(OP("a", 1, 1));
    sqlite3 *holder;
    sqlite3_open("session.db", &holder);
    ck_assert_int_eq(sqlite3_exec(holder, "BEGIN; SELECT * FROM layers", NULL, NULL, NULL), SQLITE_OK);
    assert_fails("TSDB_WAIT=0 tsdb import --name b t.json", 1, "still locked");
    assert_lacks(read_file(".err"), "waiting");
    assert_fails("tsdb import --name b t.json & until grep -q waiting .err; do sleep 0.05; done; kill -INT $!; wait $!",
                 128 + SIGINT, "interrupted");
    sqlite3_close(holder);
    assert_rows("SELECT name FROM layers", "t");
}

TEST(removing_on_a_full_disk_says_how_much_room_it_needs) {
    import_samples();
    run("mkdir endings && faulty-tsdb full 1000000 remove simulated-cuda");
    enter("endings/1");
    ck_assert_int_eq(number_in("status"), 1);
    assert_has(read_file("said"), "removing needs up to ");
    assert_rows("SELECT count(*) FROM layers", "5");
    enter("../..");
}

#define ENDLESS(text) "yes '" text "' | tr -d '\\n'"

static const struct {
    const char *input, *limit;
} endless_inputs[] = {
    {"printf '[{\"args\":'; " ENDLESS("["), "256"},
    {"printf '[{\"name\":\"'; " ENDLESS("aaaaaaaaaaaaaaaa"), "32 MiB"},
    {"printf '{\"traceEvents\":[],\"x\":'; " ENDLESS("1111111111111111"), "32 MiB"},
    {"printf '<trace-query-result>'; " ENDLESS("<a>"), "256"},
    {"printf '<trace-query-result><node xpath=\"'; " ENDLESS("aaaaaaaaaaaaaaaa"), "32 MiB"},
    {"printf '<trace-query-result><node><schema name=\"s\"/><row><string>'; " ENDLESS("aaaaaaaaaaaaaaaa"), "32 MiB"},
    {"printf '{\"qpc\":1,\"data\":'; yes [ | head -n 999 | tr -d '\\n'", "256"},
    {"echo '{\"qpc\":1,\"event\":\"x\"}'; " ENDLESS("aaaaaaaaaaaaaaaa"), "32 MiB"},
    {ENDLESS("aaaaaaaaaaaaaaaa"), "32 MiB"},
};

LOOP_TEST(each_limit_refuses_in_little_memory, COUNT_OF(endless_inputs)) {
    /* Sanitizers reserve far more address space than any cap, and macOS has no such cap. */
    const char *cap = shell("ulimit -v 1000000 && tsdb --version 2>/dev/null").status == 0 ? "ulimit -v 1000000;" : "";
    assert_fails(format("%s (%s) 2>/dev/null | tsdb import --salvage -", cap, endless_inputs[i].input), 1,
                 endless_inputs[i].limit);
    run("test ! -e session.db");
}
