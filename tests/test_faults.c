/* Whatever goes wrong, a change lands whole or not at all, and earlier layers stay as they were. */
#include <signal.h>
#include <sqlite3.h>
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

/* Opening the file plays back any journal. */
static const char *contents(void) {
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    return rows(rows(
        "SELECT 'PRAGMA user_version; SELECT id, name FROM layers; SELECT count(*) FROM sqlite_master;' ||"
        " group_concat('SELECT * FROM ' || name, ';') FROM sqlite_master WHERE type = 'table' AND name <> 'layers'"));
}

static Outcome try_one(const char *fault, int n, const char *change) {
    return shell(
        format("rm -f fired session.db-journal; cp start session.db; faulty-tsdb %s %d %s; exit $?", fault, n, change));
}

/* Every try reads the whole schema twice, so the places to fail at are sampled evenly. FAULT_STRIDE=1 tries them all.
 */
static int choose_stride(const char *fault, const char *change) {
    enum { MOST_TRIES = 32 };
    const char *wanted = getenv("FAULT_STRIDE");
    int stride = 1;
    while (!wanted && (try_one(fault, stride * MOST_TRIES, change), access("fired", F_OK) == 0))
        stride = 2 * stride + 1;
    return wanted ? (int)strtol(wanted, NULL, 10) : stride;
}

static void try_each(const char *fault, const char *change, const char *message) {
    run("tsdb import \"$CASES/chrome/no-ids.json\" \"$CASES/stalls/one-long-stall.log\" && cp session.db start && tsdb import --db other.db \"$CASES/etw/xperf.csv\"");
    if (strcmp(change, "upgrade") == 0) {
        unpack_fixture(1);
        run("cp session.db start");
    }
    const char *before = contents();
    run(format("faulty-tsdb none 0 %s", change));
    const char *after = contents();
    int failures = 0;
    for (int n = 1, stride = choose_stride(fault, change);; n += stride) {
        Outcome outcome = try_one(fault, n, change);

        if (access("fired", F_OK) != 0)
            break;
        const char *now = contents();
        bool landed = strcmp(now, after) == 0, unchanged = strcmp(now, before) == 0;
        failures += outcome.status != 0;
        ck_assert_msg(landed || (unchanged && outcome.status), "%s %d: exit %d left neither state: %s", fault, n,
                      outcome.status, outcome.err);
        if (strcmp(fault, "interrupt") == 0)
            ck_assert_msg(outcome.status == 128 + SIGINT && landed == !strstr(outcome.err, "rolled back"),
                          "%d: exit %d: %s", n, outcome.status, outcome.err);
        if (message && outcome.status)
            ck_assert_msg(outcome.status == 1 && strstr(outcome.err, message), "%s %d: exit %d: %s", fault, n,
                          outcome.status, outcome.err);
        /* Only the last step of a commit, cutting off freed pages, can fail after the change has landed. */
        if (message && outcome.status && !text_starts(text_of(change), "remove"))
            ck_assert_msg(unchanged, "%s %d: exit %d, yet the change landed: %s", fault, n, outcome.status,
                          outcome.err);
    }
    ck_assert_int_gt(failures, 3);
}

LOOP_TEST(a_kill_at_any_write_harms_nothing, COUNT_OF(changes)) {
    try_each("kill", changes[i], NULL);
}

LOOP_TEST(any_write_may_fail, COUNT_OF(changes)) {
    try_each("write", changes[i], "I/O error");
}

LOOP_TEST(the_disk_may_fill_at_any_write, COUNT_OF(changes)) {
    try_each("full", changes[i], "disk is full");
}

TEST(ctrl_c_rolls_back_says_so_and_ends_by_its_signal) {
    try_each("interrupt", changes[0], NULL);
}

LOOP_TEST(any_allocation_may_fail, IMPORTS) {
    try_each("allocation", changes[i], "out of memory");
}

LOOP_TEST(any_allocation_of_sqlites_may_fail, IMPORTS) {
    try_each("sqlite-allocation", changes[i], "out of memory");
}

static const char *const first_faults[] = {"write", "full", "allocation"};

LOOP_TEST(a_failed_first_import_leaves_no_file, COUNT_OF(first_faults)) {
    int n = 1;
    for (; shell(format("faulty-tsdb %s %d %s", first_faults[i], n, changes[2])).status; n += 1 + n / 8)
        ck_assert_msg(access("session.db", F_OK) != 0 && access("session.db-journal", F_OK) != 0, "%s %d left a file",
                      first_faults[i], n);
    ck_assert_int_gt(n, 20);
    run("tsdb check");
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
    assert_has(outcome.err, "still locked");
    run("(tsdb import --name c t.json > said 2>&1; echo $? > status) & until grep -qs waiting said; do sleep 0.05; done");
    sqlite3_close(holder);
    ck_assert_str_eq(run("until test -s status; do sleep 0.05; done; cat status"), "0\n");
    assert_rows("PRAGMA integrity_check; SELECT layer, name FROM interval_details ORDER BY layer_id", "ok\nt|a\nc|a");
}

TEST(an_import_waits_for_as_long_as_a_reader_is_at_work) {
    import_events(OP("a", 1, 1));
    const char *said =
        run("tsdb query 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n' &"
            " reader=$!; until sqlite3 session.db 'BEGIN EXCLUSIVE' 2>&1 | grep -q locked; do sleep 0.05; done;"
            " (sleep 3; kill $reader) & TSDB_WAIT=1 tsdb import --name b t.json 2>&1");
    assert_has(said, "waiting for another program");
    assert_has(said, "Imported b");
}

TEST(removing_on_a_full_disk_says_how_much_room_it_needs) {
    import_samples();
    assert_fails("faulty-tsdb full 3 remove simulated-cuda", 1, "removing needs up to ");
    assert_rows("SELECT count(*) FROM layers", "5");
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
