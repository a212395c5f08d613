/* tsdb record */
#include <stdio.h>

#include "base/memory.h"
#include "support.h"

#define TIMED "tsdb record --profiler none --warmup 0 "
#define SELF_PROFILED "tsdb record --profiler '{command}' --warmup 0 "
/* Measures nothing, so that all that is compared is what the command writes. */
#define UNTIMED "tsdb record --profiler 'sh -c \"$TSDB_COMMAND\"' --warmup 0 "
#define WRITES(stacks) "'printf \"" stacks "\" > \"$TSDB_CAPTURE\"' "

static bool perf_records(const char *events) {
    return shell(format("perf record -q -N %s -o perf.data true && rm perf.data", events)).status == 0;
}

static const char *profiler_for(const char *events) {
    if (perf_records(events))
        return "perf";
    fprintf(stderr, "perf may not record %s here, so the program profiles itself.\n", events);
    return "SELF_TIMED=1 {command}";
}

static const struct {
    const char *flags, *events, *expected;
    int status;
} changes[] = {
    {"-DCHECKSUM_ROUNDS=8", "-e cpu-clock", "Most to blame:\n1. checksum (", 3},
    {"-DALLOCATIONS=25", "-e cpu-clock", "Most to blame:\n1. build_tree (", 3},
    {"-DSLEEP_MS=300", "-e sched:sched_switch", "Most to blame:\n1. retry (", 3},
    {"-DCHECKSUM=digest", "-e cpu-clock", "digest took over from checksum", 0},
};

/* Under a shell, where perf by itself loses half of the stacks in libc. */
LOOP_TEST(one_command_blames_the_change, COUNT_OF(changes)) {
    run(format("mkdir old new && cc -O1 -g \"$SOURCE/tests/programs/changing.c\" -o old/app &&"
               " cc -O1 -g %s \"$SOURCE/tests/programs/changing.c\" -o new/app",
               changes[i].flags));
    Outcome gate =
        shell(format("tsdb record --profiler '%s' 'old/app && true' 'new/app && true' --fail-above 75 --max-repeats 12",
                     profiler_for(changes[i].events)));
    assert_has(gate.out, "== old (");
    assert_has(gate.out, changes[i].expected);
    ck_assert_int_eq(gate.status, changes[i].status);
    assert_rows("SELECT count(*) FROM tracks WHERE name GLOB 'tsdb*'", "0");
}

/* The first two shell blocks of the page, in a repository whose third commit of five is slower. */
TEST(the_manual_leads_from_two_commits_to_the_function_and_its_commit) {
    run("mkdir project && cd project && git init -q -b main && git config user.name test && git config user.email test@example.org &&"
        " cp \"$SOURCE/tests/programs/changing.c\" app.c && printf 'app: app.c\\n\\tcc -O1 -g app.c -o app\\n' > Makefile &&"
        " echo app > .gitignore && git add . && git commit -qm first && git checkout -qb branch && for n in second third fourth fifth; do"
        " [ $n = third ] && sed -i.old 's/CHECKSUM_ROUNDS 1/CHECKSUM_ROUNDS 8/' app.c; echo \"/* $n */\" >> app.c; git commit -qam $n; done");
    const char *profiler = profiler_for("-e cpu-clock");
    for (int block = 1; block <= 2; block++)
        run(format("awk '/^```/ { inside = $0 == \"```sh\" && ++n == %d; next } inside' \"$SOURCE/docs/recording.md\" |"
                   " sed 's/tsdb record /&--profiler \"%s\" /; s/--fail-above [0-9]*/--fail-above 75/' > %d.sh",
                   block, profiler, block));
    Outcome compared = shell("cd project && unset MAKEFLAGS && sh ../1.sh");
    assert_has(compared.out, "Most to blame:\n1. checksum (");
    ck_assert_int_eq(compared.status, 3);
    const char *bisected = run("cd project && unset MAKEFLAGS && sh ../2.sh");
    assert_has(bisected, format("%.40s is the first bad commit", run("cd project && git rev-parse branch~2")));
}

TEST(perf_data_is_imported_as_its_script_is) {
    if (!perf_records("-e cpu-clock")) {
        fprintf(stderr, "perf may not record here, so no perf.data is imported.\n");
        return;
    }
    run("cc -O1 \"$SOURCE/tests/programs/changing.c\" -o app && perf record -q -N -g -e cpu-clock -o ./-a.data ./app && mkdir tmp &&"
        " perf script -F +pid,+ip,+sym,+dso -i ./-a.data | tsdb import - --name text && export TMPDIR=$PWD/tmp &&"
        " tsdb import --name plain -- -a.data && gzip < ./-a.data | tsdb import - --name piped && rmdir tmp");
    assert_rows("SELECT count(*), count(DISTINCT content_hash), min(format) FROM layers", "3|1|perf");
}

TEST(perf_data_without_perf_says_what_to_do) {
    write_file("perf.data", "PERFILE2");
    assert_fails("tsdb=$(command -v tsdb); PATH=/nowhere $tsdb import perf.data", 1,
                 "perf is not installed; where it was recorded");
}

TEST(commands_take_turns_after_warming_up) {
    run("tsdb record --profiler none --warmup 2 --repeats 3 --prepare 'printf p >> log' --tag k=v 'printf a >> log' 'printf b >> log'");
    ck_assert_str_eq(read_file("log"), "papbpapbpapbpapbpapb");
    assert_rows("SELECT group_concat(name || ':' || repeat, ' ') FROM (SELECT * FROM layers ORDER BY id)",
                "base-1:1 new-1:1 base-2:2 new-2:2 base-3:3 new-3:3");
    assert_rows("SELECT count(*) FROM tags WHERE key = 'k' AND value = 'v'", "6");
    run("rm log && " TIMED
        "--repeats 1 --prepare 'printf 1 >> log' --prepare 'printf 2 >> log' true true && tsdb check");
    ck_assert_str_eq(read_file("log"), "12");
}

TEST(the_program_is_measured_and_not_the_profiler) {
    write_file(
        "hog.c",
        "#include <stdlib.h>\n#include <string.h>\nchar *p; int main(void) { p = malloc(300e6); memset(p, 1, 300e6); }");
    run("cc hog.c -o hog && tsdb record --warmup 0 --repeats 1 --run small --run large --profiler"
        " './hog; date +%s > start; {command}; sleep 4; echo \"a;b 1\" > {capture}' 'sleep 0.2' ./hog");
    assert_rows(
        "SELECT name, CASE name WHEN 'wall time' THEN value BETWEEN 2e8 AND 4e9 WHEN 'CPU time' THEN value < 1e8 ELSE value < 1e8 END"
        " FROM headlines WHERE layer = 'small-1' AND unit <> 'samples'",
        "wall time|1\nCPU time|1\npeak memory|1");
    assert_rows("SELECT value BETWEEN 300e6 AND 400e6 FROM headlines WHERE layer = 'large-1' AND name = 'peak memory'",
                "1");
}

TEST(one_command_ends_with_its_report) {
    const char *report = run(TIMED "--repeats 2 'sleep 0.3'");
    assert_has(report, "The command takes ");
    assert_has(report, "waits for at least");
    assert_lacks(report, "nothing to show");
    assert_has(run(SELF_PROFILED WRITES("main;slow 90\\nmain;fast 10\\n")), "1. slow takes");
}

TEST(timing_alone_gates_too) {
    Outcome gate = shell(TIMED "--fail-above 50 --format json --summary 'sleep 0.01' 'sleep 0.3'");
    ck_assert_int_eq(gate.status, 3);
    assert_has(gate.out, "new is slower than base: wall time went from");
}

/* Its nth capture has the nth of its arguments as a count. */
static void write_sequence(void) {
    write_file("next",
               "echo >> $1; shift $((($(wc -l < $1) - 1) % ($# - 1) + 1)); echo \"main;work $1\" > \"$TSDB_CAPTURE\"");
}

static const struct {
    const char *base, *other, *repeats, *gate;
    int status;
} sequences[] = {
    {"100000 100100 99900", "100050 99950 100000", "5", "Passed", 0},
    {"100000 100100 99900", "120000 120100 119900", "5", "FAILED", 3},
    {"97000 103000 100000 104000 96000", "103000 96500 100000 97000 104000", "8", "Passed", 0},
    {"100000 101000 99000 104000 96000", "110000 112000 108000 116000 104000", "8", "FAILED", 3},
    {"70000 130000 100000", "130000 70000 100000", "10", "Inconclusive", 4},
};

LOOP_TEST(the_gate_takes_repeats_until_it_can_decide, COUNT_OF(sequences)) {
    write_sequence();
    Outcome gate =
        shell(format(UNTIMED "--fail-above 4 --fail-inconclusive --max-repeats 10 'sh next a %s' 'sh next b %s'",
                     sequences[i].base, sequences[i].other));
    assert_has(gate.out, sequences[i].gate);
    ck_assert_int_eq(gate.status, sequences[i].status);
    assert_rows("SELECT max(repeat) FROM layers", sequences[i].repeats);
}

TEST(later_commands_are_each_held_against_the_first) {
    write_sequence();
    Outcome gate =
        shell(UNTIMED "--fail-above 5 'sh next a 10000 10010' 'sh next b 20000 20010' 'sh next c 10005 10000'");
    assert_has(gate.out, "== run1 (5 repeats) against run2 (5 repeats) ==\nrun2 is slower");
    assert_has(gate.out, "== run1 (5 repeats) against run3 (5 repeats) ==");
    ck_assert_int_eq(gate.status, 3);
}

TEST(a_failing_command_is_never_a_repeat) {
    Outcome failed =
        shell(TIMED "true 'echo >> n; seq 50; printf \"bad\\033[2Jinput\" >&2; test $(wc -l < n) -lt 3 || exit 7'");
    ck_assert_int_eq(failed.status, 1);
    assert_has(failed.err, "the command of the run echo failed with exit status 7. Its last output:\n        42\n");
    assert_has(failed.err, "50\n        bad?[2Jinput\n");
    assert_rows("SELECT run, count(*) FROM layers GROUP BY run", "echo|2\ntrue|3");
    assert_fails("tsdb record --profiler '{command}; echo a 1 > {capture}' 'kill -9 $$'", 1, "was killed by signal 9");
    assert_fails(TIMED "--prepare 'exit 4' true", 1, "the --prepare command failed with exit status 4");
    assert_fails(TIMED "./absent", 1, "failed with exit status 127");
    assert_rows("SELECT count(*) FROM layers", "5");
}

TEST(a_profiler_that_cannot_work_gets_its_cause_and_cure) {
    assert_fails("tsdb=$(command -v tsdb); PATH=/nowhere $tsdb record --profiler perf true", 1,
                 "the package is linux-perf");
    write_file("perf", "#!/bin/sh\necho Access to performance monitoring is limited.; exit 255");
    Outcome refused = shell("chmod +x perf && PATH=$PWD:$PATH tsdb record --profiler perf true");
    assert_has(refused.err, "Access to performance monitoring is limited.");
    assert_has(refused.err, "kernel.perf_event_paranoid");
    assert_fails("tsdb record --profiler 'true {command}' true", 1, "ended without running the command");
    assert_fails(SELF_PROFILED "true", 1, "wrote no capture");
    assert_fails(SELF_PROFILED WRITES("hello"), 1, "the capture of the command of the run printf: ");
    assert_fails("tsdb record --profiler gprof true", 2, "--profiler takes perf, node");
    run("test ! -e session.db");
}

TEST(an_interrupt_ends_the_children_and_keeps_the_finished_repeats) {
    write_file(
        "slow",
        "echo >> n; [ $(wc -l < n) -lt 3 ] && exit; trap '' TERM; sleep 600 & echo $! > pid.new; mv pid.new pid; wait");
    Outcome stopped = shell("mkdir tmp; TMPDIR=$PWD/tmp " TIMED
                            "'sh slow' & until [ -e pid ]; do sleep 0.1; done; kill -INT $!; wait $!");
    ck_assert_int_eq(stopped.status, 130);
    assert_has(stopped.err, "interrupted; 2 finished repeats stay in session.db");
    run("rmdir tmp && for n in $(seq 100); do ps -o stat= -p $(cat pid) | grep -qv Z || exit 0; sleep 0.1; done; exit 1");
    assert_rows("SELECT count(*) FROM layers", "2");
}

TEST(builds_are_never_mixed_in_silence) {
    run(TIMED "--repeats 2 --run main true");
    assert_fails(TIMED "--run main 'touch ran'", 1, "the run main exists");
    assert_fails(TIMED "--run main --replace false", 1, "exit status 1");
    run("test ! -e ran && " TIMED "--repeats 1 --run main --append true");
    assert_rows("SELECT group_concat(name, ' ') FROM (SELECT * FROM layers ORDER BY id)", "main-1 main-2 main-3");
    run(TIMED "--repeats 2 --run main --replace true && " TIMED "--repeats 1 true && " TIMED "--repeats 1 true");
    assert_rows("SELECT group_concat(name, ' ') FROM (SELECT * FROM layers ORDER BY id)",
                "main-1 main-2 true-1 true-2-1");
    assert_fails(TIMED "--run a --run a true true", 2, "cannot share");
}

static const struct {
    const char *commands, *runs;
} namings[] = {
    {"'old/app in' 'new/app in'", "old new"},
    {"'sh a.sh' 'sh b.sh'", "a.sh b.sh"},
    {"'A=1 old/app' 'A=2 old/app'", "base new"},
    {"'old/app --token hunter2' 'old/app --token hunter3'", "base new"},
};

LOOP_TEST(runs_are_named_by_what_differs_in_their_paths, COUNT_OF(namings)) {
    run(format("mkdir old new && echo 'exit 0' | tee a.sh b.sh old/app > new/app && chmod +x */app &&"
               " SECRET=hunter4 " TIMED "--repeats 1 %s && ! grep -q hunter session.db",
               namings[i].commands));
    assert_rows("SELECT group_concat(run, ' ') FROM (SELECT run FROM layers ORDER BY id)", namings[i].runs);
}

LOOP_TEST(a_path_is_never_shell_text, 3) {
    static const char *const quotes[] = {"", "'", "\""};
    write_file("template", format("{command} && echo 'main;work 5' > %s{capture}%s", quotes[i], quotes[i]));
    run("keep='a b$(touch hit)`touch hit`;\"x' && tsdb record --profiler \"$(cat template)\" --repeats 2 --keep \"$keep\" --run ../up true &&"
        " tsdb record --profiler \"$(cat template)\" --repeats 1 --keep \"$keep\" --run ../up --append true &&"
        " test ! -e hit && mv \"$keep\" kept");
    ck_assert_str_eq(run("find kept -mindepth 1 | sort"),
                     "kept/_._up\nkept/_._up/1.folded\nkept/_._up/2.folded\nkept/_._up/3.folded\n");
}

TEST(the_frames_of_processes_are_left_out_of_a_recording) {
    write_file(
        "t", "process 7:\"/tmp/tsdb-a/tsdb-measure\";process 8:\"python app.py\";main (app.py:1);work (app.py:5) 3\n");
    assert_has(run("tsdb import t && tsdb export t --format folded"), "\nmain (app.py);work (app.py) 3\n");
}

TEST(node_is_profiled_from_inside) {
    if (shell("node --version").status != 0) {
        fprintf(stderr, "There is no node here, so its profiler is not tried.\n");
        return;
    }
    write_file(
        "app.js",
        "function spin() { let x = 0; for (let i = 0; i < 3e8; i++) x = x * 31 + i | 0; return x; }\nspin(); process.exit(0);");
    assert_has(
        run("mkdir 'a b' && TMPDIR=\"$PWD/a b\" tsdb record --profiler node --warmup 0 --repeats 1 'node app.js; node -e 1'"),
        "1. spin");
}

TEST(measurements_survive_a_merge_and_not_a_filter) {
    run(SELF_PROFILED
        "--repeats 2 --run a " WRITES("main;x 5\\nmain;y 5\\n") "&& tsdb merge --summary --db all.db session.db");
    ck_assert_str_eq(rows_of("all.db", "SELECT count(*) FROM headlines WHERE name = 'wall time'"), "2");
    assert_lacks(run("tsdb compare a a --focus x"), "wall time");
}

TEST(perf_records_what_an_ordinary_user_may) {
    run("chmod 777 .");
    unsetenv("TMPDIR");
    if (shell(
            as_nobody(
                "record --profiler 'perf record -q -N --all-user -e cpu-clock -o {folder}/p -- {command} && echo \"a;b 1\" > {capture}' --repeats 1 true"))
            .status != 0) {
        fprintf(stderr, "perf may not record for ordinary users here.\n");
        return;
    }
    run(as_nobody("record --db own.db --profiler perf --repeats 1 'seq 20000000'"));
    ck_assert_str_eq(rows_of("own.db", "SELECT value > 0 FROM headlines WHERE name GLOB 'total cpu-clock*'"), "1");
}
