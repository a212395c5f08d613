#include "support.h"

#define REPORT(ms, shard, frames) "Reactor stalled for " #ms " ms on shard " #shard ". Backtrace: " frames "\n"

static void write_log(void) {
    write_file("t.log", REPORT(30, 0, "0xa 0xb 0xd") REPORT(90, 0, "0xa 0xb 0xd") "unrelated line\n" REPORT(
                            40, 1, "0xa 0xc 0xd") REPORT(2, 2, "0xe 0xd"));
}

TEST(the_graph_is_bottom_up_and_leaves_no_file) {
    write_log();
    const char *graph = run("tsdb stalls t.log && test ! -e session.db");
    assert_has(
        graph,
        "Processed 3 stalls lasting a total of 132 ms.\nOf these, 3 lasted 0 ms or longer.\nmin=2 avg=44.0 median=40 p95=90 p99=90 p999=90 max=90\n");
    assert_has(graph, "[0#1/2 98%] addr=0xa total=130 count=3 avg=43\n"
                      "| [1#1/2 69%] addr=0xb total=90 count=2 avg=45\n"
                      "| [1#1/1 100%] addr=0xd total=90 count=2 avg=45\n"
                      "| [1#2/2 31%] addr=0xc total=40 count=1 avg=40\n"
                      "| [1#1/1 100%] addr=0xd total=40 count=1 avg=40\n"
                      "[0#2/2 2%] 1 more branches total=2 count=1 avg=2\n");
}

TEST(flags_change_direction_minimum_and_counting) {
    write_log();
    assert_has(run("tsdb stalls -d top-down -b 0 < t.log"),
               "[0#1/1 100%] addr=0xd total=132 count=4 avg=33\n| [1#1/3 68%] addr=0xb");
    assert_has(run("tsdb stalls -m 50 t.log"), "Of these, 1 lasted 50 ms or longer.\nmin=2 ");
    ck_assert_str_eq(run("tsdb stalls -m50 --format trace t.log"), "0xd;0xb;0xa 90\n");
    assert_has(run("tsdb stalls --each-report t.log"), "Processed 4 stalls lasting a total of 162 ms");
}

TEST(recursion_counts_once_a_link_and_is_not_expanded_again) {
    write_file("t.log", REPORT(10, 0, "0xa 0xb 0xa 0xb 0xc"));
    run("tsdb import t.log");
    assert_rows("SELECT caller, callee, total_ms FROM stall_edges ORDER BY 1, 2",
                "|0xc|10\n0xa||10\n0xa|0xb|10\n0xb|0xa|10\n0xc|0xb|10");
    assert_has(run("tsdb stalls t.log"), "addr=0xa total=10 count=1 avg=10 (see above)");
}

TEST(the_detectors_frames_are_stored_but_not_shown) {
    write_file("t.log", REPORT(10, 0, "0x1 0x2 0x7f0000000000 0xa 0xb") "kernel callstack: 0xffffffff9569a327\n");
    run("tsdb import t.log");
    assert_rows("SELECT stack, (SELECT count(*) FROM frames) FROM folded_stacks", "0xb;0xa|6");
    ck_assert_str_eq(run("tsdb stalls --layer t --format trace --address-threshold 0"),
                     "0xb;0xa;0x7f0000000000;0x2;0x1 10\n");
}

TEST(a_layer_gives_the_same_graph_as_its_log) {
    run("cp \"$SAMPLES/simulated-stalls.log.gz\" t.gz && tsdb import t.gz");
    const char *flags[] = {"", "-d top-down -m 60", "--each-report", "--format trace"};
    for (size_t n = 0; n < COUNT_OF(flags); n++)
        ck_assert_str_eq(run(format("tsdb stalls --layer t %s", flags[n])),
                         run(format("tsdb stalls t.gz %s", flags[n])));
}

TEST(rate_limits_make_totals_lower_bounds) {
    write_file(
        "t.log",
        REPORT(
            10, 0,
            "0xa") "Rate-limit: suppressed 12 backtraces on shard 0\nRate-limit: supressed 4294967290 backtraces on shard 0\n");
    run("tsdb import t.log");
    assert_rows("SELECT suppressed FROM stall_summary", "12");
    assert_has(run("tsdb report"), "lower bounds");
    assert_has(run("tsdb stalls --layer t"), "suppressed 12 reports");
    assert_has(run("tsdb compare t t 2>&1"), "lower bounds");
}

#define STALL "Reactor stalled for 32 ms on shard 0. Backtrace:"

static const struct {
    const char *log, *host_pid_time_stack;
} shapes[] = {
    {"Thu 2024-06-06 10:00:02 CEST nodeA scylla[1]: " STALL " 0x1 0x2", "nodeA|1|2024-06-06T10:00:02|0x2;0x1"},
    {"[12345.678901] node3 scylla[1]: " STALL " 0x1, 0x2.", "node3|1||0x2;0x1"},
    {"[pod/scylla-0/scylla] " STALL "#012  0x1#012  0x2", "scylla-0|||0x2;0x1"},
    {"INFO 2024-06-06 10:00:00,100 seastar - " STALL " 0x1", "||2024-06-06T10:00:00.100|0x1"},
    {"{\"__REALTIME_TIMESTAMP\":\"1717668000123456\",\"_HOSTNAME\":\"a\",\"_PID\":\"5\",\"MESSAGE\":\"" STALL
     "\\n\\t0x1\\n\\t0x2\"}",
     "a|5|2024-06-06T10:00:00.123456Z|0x2;0x1"},
    {"{\"timestamp\":\"2024-06-06T10:00:00Z\",\"host\":\"b\",\"message\":\"" STALL " 0x1 \\/lib\\/libx.so\\u002B0x2\"}",
     "b||2024-06-06T10:00:00Z|libx.so+0x2;0x1"},
    {STALL "\n  0x1\nGET /system/backtrace\n  0x2\nWARN oversized allocation, please report: at 0xa01\n  0xa02\n",
     "|||0x2;0x1"},
};

LOOP_TEST(prefixes_and_escapes_are_understood, COUNT_OF(shapes)) {
    write_file("t.log", shapes[i].log);
    run("tsdb import t.log");
    assert_rows("SELECT host, pid, logged_at, stack FROM stalls, folded_stacks", shapes[i].host_pid_time_stack);
}

#define AT(time) "2024-06-06T10:00:" time "Z h app[1]: "
#define OMITTED(ms) "Reactor stalled for " #ms " ms, backtrace omitted (exception)\n"

static const struct {
    const char *log, *stalls;
} joinings[] = {
    {AT("00.500") REPORT(500, 0, "0x1") AT("00.557") REPORT(557, 0, "0x1"), "0|557|2"},
    {AT("00.500") REPORT(500, 0, "0x1") AT("00.640") REPORT(557, 0, "0x1"), "0|500|1\n0|557|1"},
    {AT("00.032") REPORT(32, 0, "0x1") AT("00.060") REPORT(32, 1, "0x1") AT("00.090") OMITTED(90), "0|90|2\n1|32|1"},
    {AT("00.032") OMITTED(32) AT("00.090") REPORT(90, 4, "0x1"), "4|90|2"},
    {"2024-02-03 10:20:15\n" REPORT(3600, 0, "0x1") "2024-02-03 10:20:13\n" REPORT(1900, 0, "0x1"), "0|3600|2"},
    {"Aug 3, 2020 @ 09:01:20.653 " REPORT(260, 0, "0x1") "August 3rd 2020, 09:01:45.100 " REPORT(520, 0, "0x1"),
     "0|260|1\n0|520|1"},
    {AT("00") "message repeated 2 times: [ Reactor stalled for 9 ms on shard 3. Backtrace: 0x1]\n", "3|9|1\n3|9|1"},
};

LOOP_TEST(reports_join_into_the_stalls_that_they_are_of, COUNT_OF(joinings)) {
    write_file("t.log", joinings[i].log);
    run("tsdb import t.log && tsdb check");
    assert_rows("SELECT shard, duration_ms, reports FROM stalls ORDER BY shard, duration_ms", joinings[i].stalls);
}

static const struct {
    const char *frames, *stack;
} backtraces[] = {
    {"0x61a217a 0x3d9af 0x21c3a04 0x271a1", "0x271a1;0x21c3a04"},
    {"0x21\n3a04 0\nx15 /lib/li\nbz.so+0x1\nf", "libz.so+0x1f;0x15;0x213a04"},
    {"\n0x1\nmessage repeated 2 times: [ 0x2]\n0x3", "0x3;0x2;0x2;0x1"},
    {"\n{app} 0x61a: cpu_stall_detector() at a.cc:1\n{app} 0x3d9: ?? ??:0\n{app} 0x21c: f() at a.cc:5\n (inlined by) g() at a.cc:9",
     "g();f()"},
    {"0x61a 0x3d9 0x21c\ncpu_stall_detector() at a.cc:1\n?? ??:0\nf() at a.cc:5", "f()"},
    {"0x1 0x2\nerror at a.cc:5", "0x2;0x1"},
};

LOOP_TEST(backtraces_read_however_they_were_saved, COUNT_OF(backtraces)) {
    write_file("t.log", format(STALL " %s\n", backtraces[i].frames));
    run("tsdb import t.log");
    assert_rows("SELECT stack FROM folded_stacks", backtraces[i].stack);
}

TEST(kernel_callstacks_in_a_row_go_to_as_many_reports_and_are_shown) {
    write_file(
        "t.log",
        REPORT(10, 0, "0x1") REPORT(20, 1, "0x1") REPORT(
            30, 2,
            "0x1") "kernel callstack: 0xffffffffffffff80 0xffffffff81000002\nkernel callstack: 0xffffffff81000003\n");
    run("tsdb import t.log");
    assert_rows("SELECT total_ms, kernel_stack FROM stall_kernel_stacks ORDER BY total_ms",
                "20|0xffffffff81000002\n30|0xffffffff81000003");
    assert_has(run("tsdb stalls t.log"), "total=30 count=1 0xffffffff81000003");
    assert_has(run("tsdb report"), "0xffffffff81000003");
}

TEST(frames_that_cannot_be_read_are_noted_and_other_rate_limits_are_not) {
    write_file("t.log", STALL " 0x1 0xZZ 0x3\nrpc - Rate-limit: suppressed 100 log messages\n");
    run("tsdb import t.log");
    assert_rows("SELECT code FROM import_notes", "unread_frames");
}

TEST(a_log_of_a_fixed_build_is_an_empty_layer) {
    write_file("t.log", "all is well\n");
    assert_fails("tsdb import t.log", 1, "--format stalls");
    run("tsdb import --format stalls t.log");
    assert_rows("SELECT stalls, total_ms FROM stall_summary", "0|0");
    assert_has(run("tsdb stalls t.log"), "Processed 0 stalls");
}

#ifdef __linux__ /* Where Seastar runs, and where addresses and symbolizers are as it assumes. */

static void build_program(void) {
    run("c++ -g -O1 -no-pie -Wl,--build-id -o server \"$SOURCE/tests/programs/stalling.cc\" && ./server > t.log");
}

static const char *line_of(const char *comment) {
    return run(format("grep -n '%s' \"$SOURCE/tests/programs/stalling.cc\" | cut -d: -f1", comment));
}

/* The second time, only binutils' symbolizer is on the PATH. */
LOOP_TEST(an_executable_gives_names_inlining_and_lines, 2) {
    build_program();
    run("mkdir bin && ln -s \"$(command -v addr2line)\" \"$(command -v tsdb)\" bin");
    const char *tsdb = i ? "PATH=$PWD/bin tsdb" : "tsdb";
    const char *graph = run(format("%s stalls -e server t.log", tsdb));
    assert_has(graph, "    db::merge_rows at ");
    assert_has(graph, format("stalling.cc:%s    (inlined by) db::compact at ", line_of("merge_rows calls here")));
    assert_has(graph, format("stalling.cc:%s[0#1/1", line_of("compact calls here")));
    ck_assert_str_eq(run(format("%s stalls -e server --format trace t.log", tsdb)),
                     "main;db::compact;db::merge_rows_[i] 40\n");
    assert_has(run(format("%s stalls -fe server t.log", tsdb)), "db::compact(int, char const*) at ");
    assert_has(run(format("%s stalls -f -w 30 -e server t.log", tsdb)), "db::compa... at ");
}

TEST(bare_library_offsets_are_not_given_the_executables_names) {
    run("c++ -g -O0 -fPIE -pie -o server \"$SOURCE/tests/programs/bare_offsets.cc\" -ldl && ./server > t.log");
    run("tsdb import --executable server t.log");
    assert_rows("SELECT name FROM costs", "scan_all()");
    assert_rows("SELECT count(*) FROM frames WHERE symbol = 'never_ran'", "0");
}

TEST(homebrews_llvm_is_found_off_the_path) {
    build_program();
    run("mkdir -p bin brew/opt/llvm/bin && ln -s \"$(command -v tsdb)\" bin"
        " && ln -s \"$(command -v addr2line)\" brew/opt/llvm/bin/llvm-addr2line");
    assert_has(run("HOMEBREW_PREFIX=$PWD/brew PATH=$PWD/bin tsdb stalls -e server t.log"), "db::merge_rows at ");
}

TEST(symbols_are_stored_or_can_be_added_later) {
    build_program();
    const char *graph = run("tsdb stalls -e server t.log");
    run("tsdb import --name bare t.log && tsdb import --name named --executable server t.log");
    ck_assert_str_eq(run("tsdb stalls --layer bare -e server"), graph);
    ck_assert_str_eq(run("rm server && tsdb stalls --layer named"), graph);
    assert_rows("SELECT name LIKE '%merge_rows%', total FROM costs WHERE layer = 'named'", "1|40000000");
}

TEST(the_wrong_executable_is_warned_of) {
    build_program();
    write_file("far.log", REPORT(10, 0, "0x7000001 0x7000002"));
    assert_has(run("tsdb stalls -e server far.log 2>&1"), "most addresses resolve to nothing");
    assert_has(run("sed '$s/$/ (BuildId: 5f1c)/' t.log | tsdb stalls -e server 2>&1"), "the log's is 5f1c");
    assert_lacks(run("tsdb stalls -e server t.log 2>&1"), "warning");
    assert_fails("tsdb stalls -e t.log t.log", 1, "not an executable");
}

TEST(a_missing_dying_or_silent_symbolizer_is_an_error) {
    build_program();
    run("mkdir bin && ln -s \"$(command -v tsdb)\" \"$(command -v sleep)\" bin");
    assert_fails("PATH=$PWD/bin tsdb import -e server t.log", 1, "addr2line");
    write_file("bin/llvm-addr2line", "#!/bin/sh\necho \"out of cheese$DEBUGINFOD_URLS.\" >&2; kill -9 $$\n");
    assert_fails("chmod +x bin/llvm*; DEBUGINFOD_URLS=x PATH=$PWD/bin tsdb import -e server t.log", 1,
                 "out of cheese.");
    write_file("bin/llvm-addr2line", "#!/bin/sh\nexec sleep 1000\n");
    assert_fails("TSDB_SYMBOLIZER_WAIT=1 PATH=$PWD/bin tsdb import -e server t.log", 1, "llvm-addr2line");
    run("test ! -e session.db");
}

#endif

static const char *const midnights[][2] = {{"Dec 31", "Jan  1"}, {"Feb 29", "Mar  1"}, {"Feb 28", "Mar  1"}};

LOOP_TEST(a_stall_across_midnight_is_one_in_a_log_with_no_year, COUNT_OF(midnights) * 2) {
    const char *line = "%s db1 scylla[9]: Reactor stalled for %d ms on shard 1. Backtrace: 0x10 0x20\n";
    const char *first = format(line, format("%s 23:59:59", midnights[i / 2][0]), 500),
               *second = format(line, format("%s 00:00:00", midnights[i / 2][1]), 1000);
    write_file("t", format("%s%s", i % 2 ? second : first, i % 2 ? first : second));
    run("tsdb import t");
    assert_rows("SELECT stalls, reports, total_ms FROM stall_summary; SELECT seconds FROM layer_lengths",
                "1|2|1000\n1.5");
}
