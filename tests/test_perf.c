#include "support.h"

#define OPENING(event) "app 7/8 [001] 1.000001: 5 " event ": \n"
#define MAIN "\t  40 main+0x1 (/bin/app)\n"

static const struct {
    const char *text, *sql, *expected;
} scripts[] = {
    {"dd 12 1.000000001: 3 cycles:u: \nabc f(int (*)(), X<(a)>) const+0xffffffffffffffff (/a (b)/lib.so (deleted))\n"
     "dd 12 2.000000001: 4 cycles:u: \n0 [unknown] ([unknown])\n\t00AB [unknown] (/l/c.so)\n\t12  (/l/c.so)",
     "SELECT stack, unit, total FROM folded_stacks JOIN metrics USING (layer) ORDER BY 1",
     "c.so+0x12;c.so+0xab;0x0|count|7\nf(int (*)(), X<(a)>) const|count|7"},
    {"#1 io: 7/8 [x]  5/6   [003] 1.500000: 9 task-clock:u:  40 main+0x1 (/bin/app)\n"
     "bash 5/5 [003] 1.600000: 9 task-clock:u:  40 main+0x1 (/bin/app)\n"
     "ls 5/5 [003] 1.700000: 9 task-clock:u:  40 main+0x1 (/bin/app)\n",
     "SELECT pid, tid, name, process_name, samples, unit FROM thread_summary JOIN metrics USING (layer)",
     "5|6|#1 io: 7/8 [x]|ls|1|ns\n5|5|ls|ls|2|ns"},
    {OPENING("e") "\t10 a (inlined)\n\t10 b (/bin/app)\n\t20 c (inlined)\n" MAIN,
     "SELECT marked_stack FROM folded_stacks", "main;c;b;a_[i]"},
    {OPENING("e") "\t10 a->b->c (/tmp/perf-7.map)\n\t20 P::operator-> (/bin/app)\n", "SELECT stack FROM folded_stacks",
     "P::operator->;a;b;c"},
    {OPENING("e") "\t10 a+0x1\n  a.c:3 (inlined)\n\t10 b+0x1 (/bin/app)\n  app[10]\n",
     "SELECT name, module, file, line FROM frames", "a|app|a.c|3"},
    {OPENING("first") MAIN OPENING("second") MAIN, "SELECT metric FROM metrics WHERE is_default", "first"},
    {OPENING("first") MAIN OPENING("second") MAIN OPENING("second") MAIN,
     "SELECT metric, total, is_default, (SELECT sum(count) FROM samples) FROM metrics", "first|5|0|2\nsecond|10|1|2"},
    {OPENING("e") MAIN "add 1 more\n\n" MAIN "PERF_RECORD_FINISHED_ROUND\n",
     "SELECT code, count, (SELECT stack FROM folded_stacks) FROM import_notes",
     "unread_lines|2|main\nside_records|1|main"},
    {"old 3 cycles: \n" MAIN,
     "SELECT pid, tid, t.samples, times FROM thread_summary t JOIN layer_contents USING (layer)", "|3|1|0"},
};

LOOP_TEST(scripts_are_read_by_the_rules, COUNT_OF(scripts)) {
    write_file("t", scripts[i].text);
    run("tsdb import t && tsdb check");
    assert_rows(scripts[i].sql, scripts[i].expected);
}

TEST(command_lines_hosts_and_arguments_are_neither_stored_nor_said) {
    write_file("t", "# ========\n# hostname : secret\n# cmdline : perf record sh -c 'a\nsecret 1 more:\n'\n# ========\n"
                    "app 8 [001] 1.000001: sys:open: name: secret\nsecret\n");
    assert_lacks(run("tsdb import t 2>&1 && tr -cd a-z < session.db"), "secret");
    assert_rows("SELECT stack, code FROM folded_stacks, import_notes", "<no stack>|unread_lines");
}

static const struct {
    const char *ending, *message;
} damages[] = {
    {OPENING("e") MAIN "\t  50 sta", "line 6: the file is cut off inside a frame"},
    {OPENING("e") MAIN "\t    ", "line 6: the file is cut off inside a frame"},
    {"app 7/8 [001] 1.00", "line 4: the file is cut off"},
    {"app 7/8 99999999999.000000: 5 e:\n" MAIN, "line 4: the sample's time is out of range"},
    {"app 7/8 1.000000: 9223372036854775807 e:\n" MAIN, "line 4: the sample's period is too large"},
};

LOOP_TEST(damage_is_placed_and_the_rest_can_be_salvaged, COUNT_OF(damages)) {
    write_file("t", format("%s\n%s", OPENING("e") MAIN, damages[i].ending));
    assert_fails("tsdb import t", 1, damages[i].message);
    run("test ! -e session.db && tsdb import --salvage t");
    assert_rows("SELECT total, code FROM metrics, import_notes", "5|damage_skipped");
}

TEST(stacks_have_a_limit) {
    const char *deep = "(echo 'app 8 1.000001: e:'; yes ' 40 f (/a)' | head -n %d) | tsdb import -";
    run(format(deep, 10000));
    assert_fails(format(deep, 10001), 1, "line 10002: a stack is deeper than the limit of 10,000 frames");
}

TEST(one_process_can_be_kept) {
    write_file("t", OPENING("e") MAIN "other 9/9 1.000002: 5 e:\n\t50 g (/bin/other)\n");
    run("tsdb import --pid 9 t");
    assert_rows("SELECT stack, code FROM folded_stacks, import_notes", "g|other_process");
    assert_fails("sed s,7/,, t | tsdb import --pid 9 -", 1, "-F +pid");
}

static const struct {
    const char *text, *advice;
} near_misses[] = {
    {"PERFILE2", "perf script -F +pid"},
    {"app 1.000001: 5 e:\n\t400 main (/bin/app)\n\t500 _start (/bin/app)\n", "perf script -F +pid"},
    {"app 8 U 1.000001: 5 e:\n\t400 main (/bin/app)\n\t500 _start (/bin/app)\n", "perf script -F +pid"},
    {"app 8 1.000001: 400 main (/bin/app)\napp 8 1.000002: 400 main (/bin/app)\n", "perf script -F +pid"},
    {"# Overhead  Command  Symbol\n  50.00%  app  [.] main\n", "perf report"},
    {"worker 12 1.000001: error: disk full\nworker 12 2.000001: info: retrying\n", "not a capture"},
    {"step 1 begins:\nadd 2 (or more)x\n", "not a capture"},
};

LOOP_TEST(other_text_is_not_taken_for_a_script, COUNT_OF(near_misses)) {
    write_file("t", near_misses[i].text);
    assert_fails("tsdb import t", 1, near_misses[i].advice);
}

static void assert_checksum_is_blamed(const char *folder) {
    run(format("tsdb import --run-by-folder \"%s\"", folder));
    Outcome gate = shell("tsdb compare before after --fail-above 20");
    assert_has(gate.out, "Most to blame:\n1. checksum (function)");
    ck_assert_int_eq(gate.status, 3);
}

TEST(stored_recordings_of_two_builds_blame_the_slowed_function) {
    assert_checksum_is_blamed("$SAMPLES/two-builds");
}

/* Sampled CPU time leaves out whatever else the machine is doing, and a threefold cost is far outside its noise. */
TEST(recording_two_builds_blames_the_slowed_function) {
    if (shell("perf record -q -e cpu-clock -o perf.data true").status != 0) {
        assert_checksum_is_blamed("$SAMPLES/two-builds");
        return;
    }
    run("cc -O0 -o before \"$SOURCE/tests/programs/two_builds.c\" && cc -O0 -DSLOWED -o after \"$SOURCE/tests/programs/two_builds.c\"");
    run("for n in 1 2 3 4 5; do for build in before after; do mkdir -p runs/$build &&"
        " perf record -q -g -N -e cpu-clock -o perf.data ./$build && perf script -F +pid > runs/$build/$build-$n || exit; done; done");
    assert_checksum_is_blamed("runs");
}

TEST(sides_with_different_default_events_are_warned_of) {
    write_file("a", OPENING("cycles") MAIN OPENING("faults") MAIN);
    write_file("b", OPENING("faults") MAIN OPENING("cycles") MAIN);
    run("tsdb import a b");
    assert_has(shell("tsdb compare a b").err, "different metrics");
    assert_lacks(shell("tsdb compare a b --metric faults").err, "different metrics");
}
