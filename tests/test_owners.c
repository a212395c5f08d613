/* Whose cost a change in stacks is, what only moved, and waiting. */
#include "analysis/stacks/metrics.h"
#include "derive/library.h"
#include "support.h"

/* Five repeats of folded stacks, whose weights are in hundreds and vary by a percent or two. */
static void import_stacks(const char *run_name, const char *stacks) {
    for (int n = 0; n < 5; n++) {
        Buffer lines = {0};
        int count = 0;
        for (Text rest = text_of(stacks); rest.length;) {
            Text line = text_take_until(&rest, ',');
            long hundreds = strtol(text_take_last_word(&line).bytes, NULL, 10);
            buffer_printf(&lines, "%.*s %ld\n", (int)text_trim(line).length, text_trim(line).bytes,
                          hundreds * (98 + (n + count++) % 5));
        }
        write_file("t", keep(&lines));
        run(format("tsdb import --format folded --run %s t", run_name));
    }
}

#define REST "main;draw 300,"

static const struct {
    const char *base, *other;
    const char *blamed; /* Name, through and path. */
    const char *moved;  /* Name and moved_from. */
    int status;
} changes[] = {
    /* Library code. */
    {REST "main;index 10,main;index;malloc;sysmalloc 5,main;index;free 5",
     REST "main;index 10,main;index;malloc;sysmalloc 60,main;index;free 40", "index|malloc, free|main", "", 3},
    {REST "main;order;void std::sort<int*>(int*) 20", REST "main;order;void std::sort<int*>(int*) 80",
     "order|void std::sort<int*>(int*)|main", "", 3},
    {REST "main;order;std::sort<>;less 20", REST "main;order;std::sort<>;less 80", "less||main > order", "", 3},
    {REST "main;save;do_syscall_64;ext4_write 20", REST "main;save;do_syscall_64;ext4_write 80",
     "save|do_syscall_64|main", "", 3},
    {REST "0x0;malloc 20", REST "0x0;malloc 80", "malloc||", "", 3},
    {REST "_start;0x12 20", REST "_start;0x12 80", "", "", 3},
    {REST "main;copy;__memmove_evex 50", REST "main;copy;__memmove_avx 50", "", "", 0},
    /* Shared helpers. */
    {REST "main;a;hash 10,main;b;hash 10,main;c;hash 10", REST "main;a;hash 80,main;b;hash 10,main;c;hash 10",
     "a|hash|main", "", 3},
    {REST "main;a;hash 10,main;b;hash 10,main;c;hash 10", REST "main;a;hash 30,main;b;hash 30,main;c;hash 30", "hash||",
     "", 3},
    {REST "main;a;hash 30,main;b;hash 10", REST "main;a;hash 90,main;b;hash 10", "hash||main > a", "", 3},
    {REST "main;a;get;hash 10,main;b;get;hash 30", REST "main;a;get;hash 70,main;b;get;hash 30", "a|hash|main", "", 3},
    {REST "main;a;hash 30", REST "main;a;hash 30,main;fresh;hash 60", "fresh|hash|main", "", 3},
    {REST "main;a;hash 30", REST "main;a2;hash 70", "hash||main > a2", "", 3},
    /* Moves. */
    {REST "main;parse 80", REST "main;parse_v2 80", "", "parse|\nparse_v2|parse", 0},
    {REST "main;a 5,main;a;parse 80", REST "main;a 85", "", "a|parse\nparse|", 0},
    {REST "main;a 85", REST "main;a 5,main;a;parse 80", "", "parse|a", 0},
    {REST "main;a 2,main;b 2,main;a;x 40,main;b;x 40", REST "main;a 42,main;b 42", "", "a|x\nb|x\nx|", 0},
    {REST "main;a 2,main;a;x 30,main;a;y 30,main;a;z 29", REST "main;a 91", "", "a|x\nx|\ny|\nz|", 0},
    {REST "main;a 20,main;a;x 40", REST "main;a2 20,main;a2;x2 40", "", "a|\na2|a\nx|\nx2|x", 0},
    {REST "main;parse 80", REST "main;parse_v2 112", "parse_v2||main", "parse|", 3},
    {REST "main;a;old 50,main;b 5", REST "main;b 5,main;b;fresh 50", "fresh||main > b", "", 3},
    /* What matters. */
    {REST "main;a 50,main;b 20", REST "main;a 250,main;b 28", "a||main", "", 3},
    {REST "main;a 10,main;a;x 100", REST "main;a 30,main;a;x 30", "", "", 0},
};

LOOP_TEST(the_cause_is_blamed_and_a_move_is_no_change, COUNT_OF(changes)) {
    import_stacks("a", changes[i].base);
    import_stacks("b", changes[i].other);
    ck_assert_str_eq(pick("compare a b", "name through path blame", "blame"),
                     *changes[i].blamed ? format("%s|1", changes[i].blamed) : "");
    ck_assert_str_eq(
        rows(format(
            "SELECT json_extract(value, '$.name') AS name, json_extract(value, '$.moved_from') FROM json_each(%Q)"
            " WHERE json_extract(value, '$.verdict') = 'moved' ORDER BY name",
            run("tsdb compare a b --kind function --format json"))),
        changes[i].moved);
    ck_assert_int_eq(shell("tsdb compare a b --fail-above 5").status, changes[i].status);
}

TEST(the_first_line_names_the_cause_and_broken_stacks_are_told_of) {
    import_stacks("a", REST "main;index;malloc 10,0x0;free 10");
    import_stacks("b", REST "main;index;malloc 110,0x0;free 10");
    import_stacks("broken", REST "main;index;malloc 10,0x0;free 110");
    assert_has(run("tsdb compare a b --format markdown"),
               "The chief cause is `index`, which costs 10,000 samples more, through `malloc`.");
    assert_lacks(run("tsdb compare a b"), "dwarf");
    assert_has(run("tsdb compare a broken --format markdown"), "--call-graph dwarf");
}

TEST(a_few_samples_are_no_evidence_however_steady) {
    for (int n = 0; n < 5; n++) {
        write_file("a", format("main;draw %d\nmain;rare 2\n", 1000 + n));
        write_file("b", format("main;draw %d\nmain;rare 4\nmain;fresh 2\n", 1000 + n));
        run("tsdb import --format folded --run a a && tsdb import --format folded --run b b");
    }
    ck_assert_str_eq(pick("compare a b --fail-above 5", "name blame fails", "blame OR fails"), "");
}

TEST(one_profile_a_side_blames_only_what_outgrew_the_rest) {
    write_file("a", "main;draw 3000\nmain;parse 1000\n");
    write_file("busy", "main;draw 4500\nmain;parse 1500\n");
    write_file("slow", "main;draw 3000\nmain;parse 2000\n");
    run("tsdb import --format folded a busy slow");
    ck_assert_str_eq(pick("compare a busy", "name blame", "blame"), "");
    ck_assert_str_eq(pick("compare a slow", "name blame", "blame"), "parse|1");
}

static const struct {
    const char *name, *module, *file;
    CodeKind kind;
} functions[] = {
    {"deflate", "libz.so.1.2.13", NULL, CODE_LIBRARY},
    {"parse", "libmine.so", NULL, CODE_OWN},
    {"parse(std::string const&, int)", "app", NULL, CODE_OWN},
    {"std::vector<int> parse<int>(int)", "app", NULL, CODE_OWN},
    {"<mine::Row as core::fmt::Display>::fmt", "app", NULL, CODE_OWN},
    {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "app", NULL, CODE_LIBRARY},
    {"operator new(unsigned long)", "app", NULL, CODE_LEAF},
    {"Row::operator!=(Row const&)", "app", NULL, CODE_OWN},
    {"runtime.growslice", "app", NULL, CODE_LIBRARY},
    {"readFileSync", NULL, "node:fs", CODE_LIBRARY},
    {"__getitem__ (data.py:3)", NULL, NULL, CODE_OWN},
    {"loads (/usr/lib/python3.11/json/__init__.py:3)", NULL, NULL, CODE_LIBRARY},
    {"NTDLL.DLL!RtlAllocateHeap", NULL, NULL, CODE_LIBRARY},
    {"ext4_write", "[kernel.kallsyms]", NULL, CODE_KERNEL},
    {"_start", "app", NULL, CODE_START},
    {"libc.so.6+0x12", "libc.so.6", NULL, CODE_ADDRESS},
};

LOOP_TEST(library_code_is_told_from_the_programs, COUNT_OF(functions)) {
    ck_assert_int_eq(
        classify_code(text_of(functions[i].name), text_of(functions[i].module), text_of(functions[i].file)),
        functions[i].kind);
}

typedef struct {
    Buffer text;
    int us;
} Recording;

static void add_opening(Recording *recording, int tid) {
    buffer_printf(&recording->text, "%s 7/%d [000] %d.%06d: ", tid == 7 ? "app" : "helper", tid,
                  1 + recording->us / 1000000, recording->us % 1000000);
}

static void add_work(Recording *recording, const char *event, int tid, const char *function, int ms) {
    for (; ms > 0; ms--) {
        recording->us += 1000;
        add_opening(recording, tid);
        buffer_printf(&recording->text, "1000000 %s: \n\t10 %s (/app)\n\n", event, function);
    }
}

static void add_switch_out(Recording *recording, int tid, const char *function, const char *call) {
    add_opening(recording, tid);
    buffer_printf(
        &recording->text,
        "sched:sched_switch: prev_comm=a prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=b next_pid=0 next_prio=120\n"
        "\tffffffff1 schedule ([kernel.kallsyms])\n\t20 %s (/lib/libc.so.6)\n\t10 %s (/app)\n\n",
        tid, call ? "S" : "R+", call ? call : "memcpy", function);
    add_opening(recording, tid);
    buffer_printf(&recording->text, "PERF_RECORD_SWITCH OUT %s\n", call ? "" : "preempt");
}

static void add_switch_in(Recording *recording, int tid, int after_ms) {
    recording->us += 1000 * after_ms;
    add_opening(recording, tid);
    buffer_add_string(&recording->text, "PERF_RECORD_SWITCH IN\n");
}

static void import_recording(const char *run_name, Recording *recording) {
    write_file("t", keep(&recording->text));
    run(format("tsdb import --run %s t", run_name));
}

/* One thread works and sleeps, while the other waits in `idle_call` all along. */
static void import_sleeper(const char *run_name, int worker, const char *idle_call, int sleep_ms) {
    for (int n = 0; n < 5; n++) {
        Recording recording = {0};
        add_switch_out(&recording, 15 - worker, "idle", idle_call);
        add_work(&recording, "cpu-clock", worker, "encode", 60 + n);
        add_switch_out(&recording, worker, "encode", NULL);
        add_switch_in(&recording, worker, 9);
        add_switch_out(&recording, worker, "backoff", "usleep");
        add_switch_in(&recording, worker, sleep_ms + n);
        add_work(&recording, "cpu-clock", worker, "encode", 1);
        add_switch_in(&recording, 15 - worker, 0);
        import_recording(run_name, &recording);
    }
}

LOOP_TEST(a_wait_is_blamed_on_the_thread_that_bounds_the_wall_time, 2) {
    import_sleeper("a", 7 + i, i ? "pthread_join" : "usleep", 10);
    import_sleeper("b", 7 + i, i ? "pthread_join" : "usleep", 110);
    assert_rows(
        "SELECT symbol, total FROM symbol_summary WHERE layer_id = 1 AND metric = 'offcpu-time' AND symbol IN ('backoff', 'encode', 'idle') ORDER BY 1",
        "backoff|10000000\nidle|80000000");
    ck_assert_str_eq(pick("compare a b", "kind name through blame", "blame"), "wait|backoff|usleep|1");
    ck_assert_str_eq(pick("compare a b --metric offcpu-time", "kind name blame", "blame"), "function|backoff|1");
    const char *said = run("tsdb compare a b --format markdown");
    assert_has(said, "`wall time` went from 84.00 ms to 184.0 ms");
    assert_has(said,
               "CPU time did not grow, so it waits longer. The chief cause is `backoff`, which waits 100.0 ms more");
    assert_fails("tsdb compare a b --fail-above 5", 3, "the wait backoff");
}

/* `first` and then `second` run for so many ms, the second on thread `tid`, with a pause between them. */
static void import_two(const char *run_name, const char *event, int first, int pause, int second, int tid) {
    for (int n = 0; n < 5; n++) {
        Recording recording = {.us = n};
        add_work(&recording, event, 7, "first", first + n % 2);
        add_work(&recording, event, 8, "tick", 5);
        recording.us += 1000 * pause;
        add_work(&recording, event, tid, "second", second);
        import_recording(run_name, &recording);
    }
}

TEST(a_sleep_that_was_not_recorded_fails_and_is_no_speed_up) {
    import_two("a", "cpu-clock", 60, 0, 60, 7);
    import_two("b", "cpu-clock", 60, 200, 60, 7);
    assert_fails("tsdb compare a b --fail-above 5", 3, "the headline wall time");
    assert_has(run("tsdb compare a b --format markdown"), "so it waits longer. To see where, record its waits too");
    const char *per_second = run("tsdb compare a b --per second --format markdown");
    assert_has(per_second, "`b` is less busy than `a`");
    assert_has(per_second, "second leaves that out");
    assert_lacks(per_second, "wall time");
}

TEST(work_that_went_to_another_thread_has_moved) {
    import_two("a", "cpu-clock", 60, 0, 60, 7);
    import_two("b", "cpu-clock", 60, 0, 60, 8);
    assert_has(run("tsdb compare a b --fail-above 5"), "second went from the thread app to helper");
    ck_assert_str_eq(pick("compare a b --kind thread", "name delta", "true ORDER BY name"),
                     "app|-60000000\nhelper|60000000");
}

TEST(full_windows_of_one_length_are_no_evidence) {
    import_two("a", "cpu-clock", 500, 0, 495, 7);
    import_two("b", "cpu-clock", 200, 0, 795, 7);
    ck_assert_str_eq(pick("compare a b --fail-above 5", "name blame fails", "blame OR fails"), "");
    assert_has(run("tsdb compare a b"), "cannot say which side is faster");
    assert_fails("tsdb compare a b --fail-above 5 --fail-inconclusive", 4, "no evidence of speed");
}

TEST(one_event_is_one_metric_and_a_missing_one_is_an_error) {
    import_two("a", "cpu-clock:ppp", 60, 0, 60, 7);
    import_two("b", "cpu-clock/period=1000000/", 60, 0, 60, 7);
    import_two("other", "cycles", 60, 0, 60, 7);
    ck_assert_str_eq(pick("compare a b --metric cpu-clock", "name delta", "name GLOB 'total *'"),
                     "total cpu-clock:ppp|0");
    assert_has(run("tsdb compare a b --fail-above 5"), "Passed");
    assert_has(run("tsdb report b --metric cpu-clock:ppp"), "Hot path");
    assert_fails("tsdb compare a other", 1, "has no metric cpu-clock:ppp; it has cycles");
    ck_assert(is_same_event(TEXT("cpu/cycles,period=9/P"), TEXT("cpu-cycles:u")));
    ck_assert(!is_same_event(TEXT("cpu/event=0x3c/"), TEXT("cpu/event=0xc0/")));
    ck_assert(!is_same_event(TEXT("sched:sched_switch"), TEXT("sched:sched_wakeup")));
}
