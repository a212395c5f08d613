/* Which files an import takes, and where they go: nothing is lost, and nothing counts twice. */
#include "support.h"

static void write_trace(const char *path, int length) {
    run(format("mkdir -p \"$(dirname '%s')\"", path));
    write_json(path, format("[{'ph':'X','cat':'cpu_op','name':'a','ts':1,'dur':%d},", length));
}

#define CONTENTS "SELECT name, run, repeat, (end_ns - start_ns) / 1000 FROM layers ORDER BY name"

TEST(a_replacement_stays_within_its_run) {
    write_trace("main/t0.json", 1);
    write_trace("main/t1.json", 2);
    write_trace("branch/t0.json", 3);
    write_trace("branch/t1.json", 4);
    run("tsdb import --run main main/ && tsdb import --run branch branch/ && tsdb rename t1-2 kept");
    write_trace("branch/t0.json", 4);
    write_trace("branch/t1.json", 6);
    assert_has(run("cd branch && tsdb import --db ../session.db --run branch --replace ."), "Replaced t0-2");
    assert_rows(CONTENTS, "kept|branch|2|6\nt0|main|1|1\nt0-2|branch|1|4\nt1|main|2|2");
    run("tsdb import --replace branch/t0.json");
    assert_rows("SELECT count(*), count(run) FROM layers", "5|4");
    assert_fails("tsdb import --run branch --name t0 --replace branch/t1.json", 1, "belongs to the run main");
    assert_has(run("tsdb import --name t0 --replace branch/t1.json"), "Replaced t0 (chrome, run main, repeat 1)");
}

TEST(a_replacement_finds_its_source_before_its_name) {
    write_trace("a/t.json", 1);
    write_trace("b/t.json", 2);
    run("tsdb import a/t.json b/t.json");
    write_trace("b/t.json", 3);
    run("tsdb import --replace ./b/../b/t.json");
    assert_rows(CONTENTS, "t|||1\nt-2|||3");
    write_trace("c/t.json", 4);
    write_trace("d/t.json", 5);
    run("tsdb rename t-2 baseline && tsdb import --replace c/t.json d/t.json");
    write_trace("b/t.json", 6);
    run("tsdb import --replace b/t.json");
    assert_rows(CONTENTS, "baseline|||3\nt|||6\nt-2|||5");
}

TEST(a_replacement_spares_other_ranks) {
    write_trace("node0/t.json", 1);
    write_trace("node1/t.json", 2);
    run("for n in 0 1; do tsdb import --run r --rank $n --replace node$n; done");
    assert_rows(CONTENTS, "t|r|1|1\nt-2|r|1|2");
}

static const char *const idle_options[] = {"--salvage", "--pid 5",         "--repeat 1", "--rank 3",
                                           "--name t",  "--format chrome", "--replace",  "-e /bin/sh"};

LOOP_TEST(an_option_that_changed_nothing_is_the_same_import, COUNT_OF(idle_options)) {
    write_json("t.json", "{'distributedInfo':{'rank':3},'traceEvents':[" OP("a", 1, 1) "{}]}");
    assert_has(run(format("tsdb import --run r t.json && tsdb import --run r %s t.json", idle_options[i])), "Already");
    assert_has(run(format("rm *.db; tsdb import --run r %s t.json && tsdb import --run r t.json", idle_options[i])),
               "Already");
}

TEST(salvaging_a_folder_adds_only_what_was_damaged) {
    write_trace("d/a.json", 1);
    write_json("d/b.json", "[" OP("a", 1, 2) "{'ph':");
    assert_fails("tsdb import --run r d", 1, "--salvage");
    run("tsdb import --run r --salvage d && tsdb import --run r --salvage d");
    assert_rows(CONTENTS, "a|r|1|1\nb|r|2|2");
}

TEST(copies_of_one_capture_are_one_repeat_in_a_test) {
    write_trace("a.json", 10);
    write_trace("b.json", 11);
    run("for n in 1 2 3; do tsdb import --run a --repeat $n a.json && tsdb import --run b --name b$n b.json; done");
    Outcome outcome = shell("tsdb compare a b --format json");
    assert_has(outcome.err, "2 of the 3 repeats of b are copies");
    assert_has(outcome.out, "\"untested\"");
    assert_lacks(outcome.out, "\"slower\"");
}

TEST(empty_captures_are_repeats_of_their_own) {
    const char *import = "tsdb import --run fixed --format stalls fixed";
    run("mkdir fixed bad; for n in 1 2 3 4 5; do echo ok > fixed/$n.log;"
        " echo \"Reactor stalled for 9$n ms on shard 0. Backtrace: 0xa\" > bad/$n.log; done");
    run(format("%s && %s && tsdb import --run bad bad && tsdb merge --db all.db session.db", import, import));
    Outcome outcome = shell("tsdb compare --db all.db bad fixed");
    assert_has(outcome.out, "bad (5 repeats) against fixed (5 repeats)");
    assert_has(outcome.out, "faster");
    assert_lacks(outcome.err, "several repeats");
}

TEST(the_session_is_never_opened_as_a_capture) {
    write_trace("a.json", 1);
    assert_has(run("tsdb import a.json session.db session.db-journal 2>&1"), "skipped session.db-journal");
    write_trace("b.json", 2);
    assert_has(run("ln session.db hard.json && ln -s session.db soft.json && tsdb import * . 2>&1"),
               "skipped soft.json");
    assert_fails("tsdb import hard.json", 1, "the session itself");
    assert_fails("tsdb import - < session.db", 1, "the session itself");
    assert_fails("tsdb import a.json --toc session.db", 1, "the session itself");
    assert_fails("tsdb import a.json -e session.db", 1, "the session itself");
    assert_rows("SELECT group_concat(name) FROM layers; PRAGMA integrity_check", "a,b\nok");
}

static const char *const overwrites[] = {
    "stalls st.log -o st.log",
    "stalls -o ./st.log < st.log",
    "stalls st.log -e program -o program",
    "query -o q.sql < q.sql",
    "export t --format chrome -o t.json",
    "report --format json -o t.json",
    "layers -o session.db-journal",
    "stalls st.log --db elsewhere -o session.db-journal",
};

LOOP_TEST(no_output_overwrites_an_input, COUNT_OF(overwrites)) {
    import_events(OP("a", 1, 1));
    const char *before = run("cp \"$CASES/stalls/modules.log\" st.log; echo 'SELECT 1' | tee program > q.sql; cksum *");
    assert_fails(format("tsdb %s", overwrites[i]), 1, "-o never overwrites");
    ck_assert_str_eq(run("cksum *"), before);
}

static const struct {
    const char *make, *cause;
} remains[] = {
    {"printf '{\"distributedInfo\":{\"ra' > d/b.json", "cut off"},
    {"printf '{' | gzip > d/b.pt.trace.json.gz", "cut off"},
    {"printf '{\"event\":\"Sampled' > d/b.jsonl", "cut off"},
    {"printf '<trac' > d/b.xml", "cut off"},
    {"head -c 5000 /dev/zero > d/b.json", "only NUL bytes"},
    {"head -c 5000 /dev/zero > d/b.log", "only NUL bytes"},
    {"(printf '{\"x\":1,'; head -c 50 /dev/zero) > d/b.json", "b.json"},
    {"printf '\\3757zXZ\\0\\0\\4' > d/b.json.xz", "xz -dc"},
    {": > d/b.json.gz", "empty"},
    {": > d/b.gz", "empty"},
};

LOOP_TEST(what_is_left_of_a_capture_fails_its_folder, COUNT_OF(remains)) {
    write_trace("d/a.json", 1);
    Outcome outcome = shell(format("%s; tsdb import d", remains[i].make));
    ck_assert_int_eq(outcome.status, 1);
    assert_has(outcome.err, remains[i].cause);
    assert_lacks(outcome.err, "skipped");
    assert_rows("SELECT name FROM layers", "a");
}

TEST(other_files_in_a_folder_are_named_and_passed_over) {
    write_trace("d/a.json", 1);
    write_trace("d/more/b.json", 2);
    const char *said = run("cd d; echo '{\"lr\":NaN}' > config.json; echo '[INFO] up' > out.log; : > err.log;"
                           " printf '\\0\\1' > weights.pt; cd ..; tsdb import d 2>&1");
    assert_has(said, "skipped d/config.json");
    assert_has(said, "skipped the folder d/more; --recursive");
    assert_rows("SELECT name FROM layers", "a");
}

TEST(a_recursive_import_names_layers_by_their_paths) {
    write_trace("d/c27/t1.json", 1);
    write_trace("d/c3/t1.json", 2);
    write_trace("d/plugins/profile/2026_01_02/host.trace.json", 3);
    run("printf '\\n\\0\\1' | tee d/events.out.tfevents.1.host > d/plugins/profile/2026_01_02/host.xplane.pb");
    run("ln -s .. d/c3/up && mkdir d/app.trace d/.git && cp -R \"$SAMPLES/xctrace\" d/x && tsdb import --recursive d/");
    assert_rows("SELECT name, target_pid FROM layers ORDER BY id",
                "c3/t1|\nc27/t1|\nplugins/profile/2026_01_02/host|\nx/simulated-gpu-intervals|4242");
    assert_fails("tsdb import d/plugins", 1, "--recursive");
}

TEST(a_change_that_landed_succeeds_even_if_it_cannot_be_reported) {
    write_trace("t.json", 1);
    const char *unwritable = "1< t.json";
    assert_has(run(format("tsdb import t.json 2>&1 %s", unwritable)), "the change was made");
    run(format("tsdb rename t u %s", unwritable));
    assert_rows("SELECT name FROM layers", "u");
    assert_fails(format("tsdb layers %s", unwritable), 1, "cannot write to standard output");
}

TEST(a_named_pipe_is_read_to_its_end) {
    write_trace("t.json", 1);
    run("mkfifo pipe; (cat t.json; sleep 0.3) > pipe & tsdb import pipe");
    assert_rows(CONTENTS, "pipe|||1");
}
