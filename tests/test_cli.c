/* Commands, flags, names and exit statuses. */
#include "cli/command.h"
#include "support.h"

static void write_traces(void) {
    write_json("a.json", "[" OP("a", 1, 1));
    write_json("b.json", "[" OP("b", 1, 2));
}

static const char *const wrong_usage[] = {
    "",
    "frobnicate",
    "import",
    "import --nope a.json",
    "import --name",
    "import --name x a.json b.json",
    "import --format svg a.json",
    "import --repeat x a.json",
    "import - -",
    "import --jobs 0 a.json",
    "import --replace=yes a.json",
    "import --run layer:x a.json",
    "report --top -1",
    "compare a",
    "compare a b c",
    "compare a b --fail-above much",
    "compare a b --per week",
    "layers --format html",
    "export a",
    "export a --format chrome --no-idle",
    "stalls -b 3 x",
    "stalls --layer a x",
    "rename a",
    "remove",
    "merge",
    "--top 3 report",
};

LOOP_TEST(wrong_usage_exits_with_2, COUNT_OF(wrong_usage)) {
    write_traces();
    assert_fails(format("tsdb %s", wrong_usage[i]), 2, "--help");
    run("test ! -e session.db");
}

TEST(every_command_has_help_with_examples) {
    for (const Command *const *command = commands; *command; command++) {
        assert_has(run("tsdb --help"), (*command)->summary);
        assert_has(run(format("tsdb %s --help", (*command)->name)), format("Examples:\n  tsdb %s", (*command)->name));
    }
    assert_has(run("tsdb --version"), "tsdb " TSDB_VERSION);
}

TEST(the_session_comes_from_the_flag_then_the_environment) {
    write_traces();
    run("export TSDB_DB=env.db; tsdb import a.json && tsdb --db before.db import a.json && tsdb import a.json --db=after.db");
    ck_assert_str_eq(run("ls *.db*"), "after.db\nbefore.db\nenv.db\n");
    const char *others[] = {"layers", "report", "query 'SELECT 1'", "check", "remove a", "rename a b", "compare a a"};
    for (size_t n = 0; n < COUNT_OF(others); n++)
        assert_fails(format("tsdb %s", others[n]), 1, "no session at session.db");
    run("test ! -e session.db");
}

TEST(names_come_from_files_and_never_clash) {
    write_traces();
    run("mkdir x && cp b.json x/a.json && gzip -c b.json > w0.17.pt.trace.json.gz && tsdb import a.json x/a.json && tsdb import --rank 1 w0*");
    assert_rows("SELECT group_concat(name) FROM (SELECT name FROM layers ORDER BY id)", "a,a-2,w0.17");
    assert_fails("tsdb import --name a b.json", 1, "--replace");
    assert_has(run("tsdb import --name a --replace b.json"), "Replaced a");
    assert_rows("SELECT name FROM interval_details WHERE layer = 'a'", "b");
}

TEST(the_same_import_again_changes_nothing) {
    write_traces();
    run("tsdb import a.json && cp session.db before");
    assert_has(run("gzip < a.json | tsdb import - && cmp session.db before"), "Already imported as a");
    run("tsdb import --run r a.json");
    assert_rows("SELECT count(*) FROM layers", "2");
}

TEST(repeats_count_up_for_each_rank) {
    write_traces();
    run("tsdb import --run r --rank 0 a.json b.json && tsdb import --run r --rank 1 a.json && tsdb import --run r --rank 1 --repeat 7 b.json");
    assert_rows("SELECT rank, repeat FROM layers ORDER BY id", "0|1\n0|2\n1|1\n1|7");
}

TEST(one_bad_capture_does_not_stop_the_rest) {
    write_traces();
    write_file("bad.json", "{\"traceEvents\":[{");
    assert_fails("tsdb import a.json bad.json missing.json b.json", 1, "missing.json: cannot open");
    assert_rows("SELECT group_concat(name) FROM layers", "a,b");
}

TEST(a_folder_is_taken_in_natural_order_without_its_other_files) {
    write_traces();
    run("mkdir d e && cp a.json d/rank10.json && cp b.json d/rank2.json && echo notes > d/README && echo x > d/.hidden && cp d/README e");
    assert_has(run("tsdb import d/ 2>&1"), "skipped d/README");
    assert_rows("SELECT name FROM layers ORDER BY id", "rank2\nrank10");
    assert_fails("tsdb import e", 1, "holds no capture");
}

static const struct {
    const char *make, *advice;
} near_misses[] = {
    {"mkdir x.trace", "xctrace export"},
    {"printf '\\0\\0\\1\\0\\0' > x.etl", "xperf -i"},
    {"printf '\\n\\6\\10\\1\\20\\2' > x.pftrace", "traceconv json"},
    {"cp \"$CASES/xctrace/toc.xml\" x.xml", "xctrace export"},
    {": > x.json", "empty"},
    {"cp \"$SOURCE\"/tests/fuzz/findings/toc-zstd* x.zst", "--long=31"},
    {"printf '{\\n \"qpc\": 1\\n}\\n' > x.json", "pretty-printed"},
    {"echo '[{\"message\":\"Reactor stalled for 9 ms on shard 0.\"}]' > x.json", "--format stalls"},
    {"echo 'Line #,Process,Stack,Count,Weight (in view) (ms)' > x.csv", "WPA"},
    {"echo 'Name,Exc %,Exc,Inc %,Inc' > x.csv", "PerfView"},
    {"echo '  Event Name,       Type,     Event ID,    Version' > x.csv", "tracerpt"},
    {"echo 'Application,ProcessID,SwapChainAddress,Runtime' > x.csv", "PresentMon"},

    {"echo '[{\"qpc\":1},{\"qpc\":2}]' > x.json", "one to a line"},
    {"echo '[INFO] started' > x.log", "not a capture"},
};

LOOP_TEST(a_near_miss_says_what_to_do, COUNT_OF(near_misses)) {
    assert_fails(format("%s; tsdb import x.*", near_misses[i].make), 1, near_misses[i].advice);
}

TEST(unknown_names_list_the_known_ones) {
    write_traces();
    run("tsdb import --run main a.json b.json");
    assert_fails("tsdb report c", 1, "runs: main; layers: a, b");
    assert_fails("tsdb remove a c", 1, "no layer named c");
    assert_fails("tsdb rename a b", 1, "already a layer named b");
    run("tsdb rename a main");
    assert_has(run("tsdb report main --each"), "== b ==");
    assert_lacks(run("tsdb report layer:main"), "== b ==");
}

TEST(query_cannot_change_anything) {
    import_events(OP("a", 1, 1));
    const char *changes[] = {"DELETE FROM layers",      "COMMIT; PRAGMA query_only = 0; DROP TABLE ops",
                             "ATTACH 'other' AS o",     "VACUUM INTO 'other'",
                             "PRAGMA user_version = 9", "CREATE TEMP TABLE x(y)"};
    run("cp session.db before");
    for (size_t n = 0; n < COUNT_OF(changes); n++)
        assert_fails(format("tsdb query \"%s\"", changes[n]), 1, "read-only");
    run("cmp session.db before && test ! -e other");
    assert_fails("tsdb query 'SELECT nope'", 1, "no such column: nope");
    assert_has(run("tsdb query 'PRAGMA table_info(ops)'"), "gpu_time_ns");
}

TEST(query_adds_median_and_percentile) {
    import_events(OP("a", 1, 1));
    write_file(
        "q.sql",
        "\xef\xbb\xbf-- a comment\r\nSELECT median(value) m, percentile(value, 50) p, percentile(value, 76) q FROM json_each('[4,1,null,3,2]');\r\n");
    ck_assert_str_eq(run("tsdb query --format csv < q.sql"), "m,p,q\n2.5,2,4\n");
    assert_fails("tsdb query 'SELECT percentile(1, 101)'", 1, "100");
}

TEST(completion_knows_commands_flags_and_layers) {
    write_traces();
    run("tsdb import --db other.db --run main a.json b.json");
    ck_assert_str_eq(run("tsdb __complete re"), "record\nreport\nremove\nrename\n");
    ck_assert_str_eq(run("tsdb __complete compare --fail-a"), "--fail-above\n");
    ck_assert_str_eq(run("tsdb __complete export --format ''"), "chrome\nfolded\npprof\n");
    ck_assert_str_eq(run("tsdb __complete report --db other.db ''"), "a\nb\nmain\n");
    ck_assert_str_eq(run("tsdb __complete --db other.db stalls --layer ''"), "a\nb\n");
    ck_assert_str_eq(run("tsdb __complete report ''"), "");
}
