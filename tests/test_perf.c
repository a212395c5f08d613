#include "support.h"

#define OPENING(event) "app 7/8 [001] 1.000001: 5 " event ": \n"
#define MAIN "\t  40 main+0x1 (/bin/app)\n"
#define FRAME "              40 main+0x1 (/bin/app)"
#define ADVICE "perf script -F +pid,+ip,+sym,+dso"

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

/* What one sample gives: pid, tid, name, processor, time, metric, unit, total, stack, notes and rules. */
static const struct {
    const char *text, *expected;
} samples[] = {
    {OPENING("e") MAIN, "7|8|app|1|1000001000|e|count|5|main||"},
    {"app 8 1.000000001: 5 cpu-clock: " FRAME "\n", "|8|app||1000000001|cpu-clock|ns|5|main||"},
    {"Worker 12  4101 e:\n" MAIN, "|4101|Worker 12|||e|samples|1|main||"},
    {"Worker 12    4101 e:\n" MAIN, "|4101|Worker 12|||e|samples|1|main||"},
    {"a 1 b: c 8 1.000001: 5 e:\n" MAIN, "|8|a 1 b: c||1000001000|e|count|5|main||"},
    {"Worker 12  4101          5 e:\n" MAIN, "|4101|Worker 12|||e|count|5|main||header"},
    {"a 1 b: c  4101 [002]          5 e: " FRAME "\n", "|4101|a 1 b: c|2||e|count|5|main||header"},
    {"Net io\t8 [002] 501.12000:\t\t5 e:\n\t40\tmain (/a)\n", "|8|Net io|2|501012000000|e|count|5|main||header"},
    {"     app  4101   3     1.000001: 5 e:\n" MAIN, "|4101|app|3|1000001000|e|count|5|main||header"},
    {"app 8 U     2026-01-02 03:04:05.000006 1.000001: 5 e:\n" MAIN,
     "|8|app||1000001000|e|count|5|main|unread_fields|header"},
    {"app 8 18446744069.414584: 5 offcpu-time:\n" MAIN, "|8|app|||offcpu-time|ns|5|main||header"},
    {"app 8 1.000001: 5 e:\n" MAIN "\napp 8 1.000001: \tmetric: 0.50 insn per cycle\n",
     "|8|app||1000001000|e|count|5|main|unread_lines|header"},
};

LOOP_TEST(a_sample_is_read_whatever_its_first_fields, COUNT_OF(samples)) {
    write_file("t", samples[i].text);
    run("tsdb import t && tsdb check");
    assert_rows("SELECT t.pid, t.tid, t.name, processor, time_ns, metric, m.unit, total, f.stack,"
                " (SELECT group_concat(code) FROM import_notes), reader_rules"
                " FROM tracks t, samples, metrics m, folded_stacks f, layers",
                samples[i].expected);
}

/* What follows "EVENT: ", and the stack, notes and rules that come of it. */
static const struct {
    const char *event, *rest, *expected;
} rests[] = {
    {"e", "              40 add (/bin/app)", "add||"},
    {"e", "              40 f(int) 12 x (/bin/app) insn: 48 01", "f(int) 12 x|unread_fields|header"},
    {"e", "              40 (/bin/app)", "app+0x40||"},
    {"e", "              40 [unknown] (/bin/app+0x40)", "app+0x40||header"},
    {"e", "    7f1de741b100 table+0x8 (/bin/app) " FRAME, "main|unread_fields|header"},
    {"e", "    7f1de741b100 table+0x8 (/bin/app)\n" MAIN, "main||"},
    {"page-faults", "    7f1de741b100 table+0x8 (/bin/app)\n", "<no stack>|unread_fields|header"},
    {"e", FRAME " 0x41(/bin/app)/0x42(/bin/app)/P/-/-/0", "main|unread_fields|header"},
    {"e", FRAME " f+0x1 (/bin/app)/g+0x2 (/bin/app)/P/-/-/0/COND/-", "main|unread_fields|header"},
    {"e", FRAME " \t IPC: 0.50 (10/20)", "main|unread_fields|header"},
    {"branches:u", "  call  " FRAME " =>               50 f+0x0 (/bin/app)", "main|unread_fields|header"},
    {"e", FRAME "\n  a b.c:3 ilen: 2", "main|unread_fields|header"},
    {"e", "\n" MAIN "          1a2b3c N/A", "main|unread_fields|header"},
    {"e", "\n" MAIN " ABI:2    AX:0x1", "main|unread_fields|header"},
    {"e", "\n" MAIN " insn: 48 01", "main|unread_lines|"},
    {"e", "\n" MAIN "\t0000000000000040\tinsn: 48 01\t# PRED", "main|unread_fields|header"},
    {"e", "\n" MAIN "\t\tfd : 3", "main|unread_fields|header"},
    {"e", "\n" MAIN "\t50 Stub 12 x: y (/tmp/perf-7.map)", "Stub 12 x: y;main||"},
    {"sys:call", "8 bytes, fd 3 " FRAME, "main||header"},
    {"sys:call", "work ffff8800aabbccdd runs (late)", "<no stack>||"},
    {"sys:call", "fd 3\n" MAIN, "main||"},
};

LOOP_TEST(the_frame_is_found_among_other_fields, COUNT_OF(rests)) {
    write_file("t", format("app 8 [001] 1.000001: 5 %s: %s\n", rests[i].event, rests[i].rest));
    run("tsdb import --format perf t");
    assert_rows("SELECT stack, (SELECT group_concat(code) FROM import_notes), reader_rules FROM folded_stacks, layers",
                rests[i].expected);
}

static const struct {
    const char *one, *other, *expected;
} cores[] = {
    {"cpu_core/cycles/", "cpu_atom/cycles/", "cycles|10|events"},
    {"cpu_core/cycles:P/", "cpu_atom/cycles:P/", "cycles:P|10|events"},
    {"cpu_core/cycles/Pu", "cpu_lowpower/cycles/Pu", "cycles:Pu|10|events"},
    {"armv8_cortex_a53/cycles/u", "armv9_cortex_x2/cycles/u", "cycles:u|10|events"},
    {"apple_icestorm_pmu/cycles/", "apple_firestorm_pmu/cycles/", "cycles|10|events"},
    {"cpu_core/cycles/u", "cpu_atom/cycles/k", "cycles:u|5|events\ncycles:k|5|events"},
    {"cpu_core/event=0x3c/", "cpu_atom/event=0x3c/", "cpu_core/event=0x3c/|5|\ncpu_atom/event=0x3c/|5|"},
    {"arm_dsu_0/cycles/", "cpu/cycles/", "arm_dsu_0/cycles/|5|\ncpu/cycles/|5|"},
};

LOOP_TEST(an_event_is_one_metric_on_all_kinds_of_core, COUNT_OF(cores)) {
    write_file("t", format(OPENING("%s") MAIN OPENING("%s") MAIN, cores[i].one, cores[i].other));
    run("tsdb import t");
    assert_rows("SELECT metric, total, reader_rules FROM metrics, layers", cores[i].expected);
}

TEST(the_marker_time_of_off_cpu_totals_is_no_time) {
    write_file("t", OPENING("cpu-clock") MAIN "app 7/8 2.000001: 4 offcpu-time:\n" MAIN
                                              "app 7/8 18446744069.414584: 3 offcpu-time:\n" MAIN);
    run("tsdb import t && tsdb check && tsdb report");
    assert_rows("SELECT start_ns, end_ns, total FROM layers, metrics WHERE is_default", "1000001000|2000001000|7");
}

TEST(ordinary_recordings_need_no_new_rule) {
    run("tsdb import \"$CASES\"/perf/*.txt* \"$SAMPLES/two-builds\"/*");
    assert_rows("SELECT name FROM layers WHERE reader_rules <> ''", "");
}

static void assert_all_fields_agree(const char *folder) {
    const char *counts = "SELECT tid, symbol, samples FROM thread_symbols ORDER BY 1, 2";
    const char *stacks = "SELECT stack, weight FROM folded_stacks ORDER BY 1";
    const char *weights = "SELECT metric, symbol, self, total FROM symbol_summary ORDER BY 1, 2";
    run(format("tsdb import --db plain.db %s/plain", folder));
    assert_has(rows_of("plain.db", weights), "checksum");
    for (Text names = text_of(run(format("ls %s", folder))); names.length;) {
        Text name = text_take_until(&names, '\n');
        run(format("rm -f session.db && tsdb import %s/%.*s", folder, (int)name.length, name.bytes));
        assert_rows(counts, rows_of("plain.db", counts));
        assert_rows(stacks, rows_of("plain.db", stacks));
        if (!text_contains(name, "-period"))
            assert_rows(weights, rows_of("plain.db", weights));
    }
    run("rm plain.db");
}

LOOP_TEST(one_recording_gives_the_same_totals_with_any_fields, 2) {
    bool is_live = i && shell("perf record -q -e cpu-clock --phys-data -I -o perf.data true").status == 0;
    run(is_live ? "cc -g -O0 \"$SOURCE/tests/programs/two_builds.c\" && \"$CASES/perf/record-fields.sh\" a.out"
                : "tar xzf \"$CASES/perf/fields.tgz\"");
    assert_all_fields_agree("flat");
    assert_all_fields_agree("stacks");
}

TEST(the_advised_command_keeps_the_pid_and_the_stacks_of_tracepoints) {
    if (shell("perf record -q -N -g -e sched:sched_switch -o perf.data sleep 0.01").status == 0)
        run(ADVICE " > t");
    else
        run("cp \"$CASES/perf/switches\" t");
    run("tsdb import t");
    assert_rows("SELECT DISTINCT pid = tid, stack LIKE '%;%schedule%' FROM tracks, folded_stacks", "1|1");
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
    {"PERFILE2", ADVICE},
    {"app 1.000001: 5 e:\n\t400 main (/bin/app)\n\t500 _start (/bin/app)\n", ADVICE},
    {"app    1001001 e:\n\t400 main (/bin/app)\n\t500 _start (/bin/app)\n", ADVICE},
    {"app 8 1.000001: 5 e:\n\t             400 main\n\t             500 _start\n", ADVICE},
    {"app 8 [001] 1.000001: 5 e:u:  400 main\napp 8 [001] 1.000002: 5 e:u:  400 main\n", ADVICE},
    {"app 8 1.000001: 5 e:\napp 8 1.000002: 5 e:\n", ADVICE},
    {"app 8 1.000001: 400 main (/bin/app)\napp 8 1.000002: 400 main (/bin/app)\n", ADVICE},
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

TEST(sides_with_different_default_events_are_compared_in_one) {
    write_file("a", OPENING("cycles") MAIN OPENING("faults") MAIN);
    write_file("b", OPENING("faults") MAIN OPENING("cycles") MAIN);
    run("tsdb import a b");
    assert_has(run("tsdb compare a b"), "as fast as a: total cycles");
    assert_has(run("tsdb compare a b --metric faults"), "as fast as a: total faults");
}
