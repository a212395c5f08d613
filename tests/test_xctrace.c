#include "support.h"

#define COLUMN(name, type) "<col><mnemonic>" name "</mnemonic><engineering-type>" type "</engineering-type></col>"
#define THREAD "<thread fmt='main 0x7 (app, pid: 9)'><tid>7</tid><process fmt='app (9)'><pid>9</pid></process></thread>"

static void write_export(const char *schema, const char *columns, const char *table_rows) {
    write_file("t.xml",
               format("<?xml version='1.0'?>\n<trace-query-result><node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'>"
                      "<schema name='%s'>%s</schema>\n%s</node></trace-query-result>",
                      schema, columns, table_rows));
}

#define FRAMES                                                                                                         \
    "<frame name='leaf' addr='0x10'><binary name='app'/><source line='12'><path>/src/a.c</path></source></frame><frame name='main' addr='0x20'/>"

static const struct {
    const char *type, *cell, *stack;
} stack_shapes[] = {
    {"backtrace",
     "<backtrace fmt='leaf \xe2\x86\x90 (2 other frames)'><text-addresses>16</text-addresses><text-addresses>32 48 0</text-addresses></backtrace>",
     "0x30;0x20;leaf"},
    {"backtrace", "<backtrace>" FRAMES "</backtrace>", "main;leaf"},
    {"tagged-backtrace", "<tagged-backtrace><backtrace>" FRAMES "</backtrace></tagged-backtrace>", "main;leaf"},
    {"tagged-backtrace", "<tagged-backtrace>" FRAMES "</tagged-backtrace>", "main;leaf"},
    {"kperf-bt", "<kperf-bt><text-addresses>32 48</text-addresses><text-address>16</text-address></kperf-bt>",
     "0x30;0x20;0x10"},
    {"backtrace", "<sentinel/>", "<no stack>"},
};

LOOP_TEST(every_stack_shape_reads, COUNT_OF(stack_shapes)) {
    const char *row = format("<row><sample-time>5</sample-time>" THREAD "%s</row>", stack_shapes[i].cell);
    const char *name = strcmp(stack_shapes[i].type, "kperf-bt") == 0 ? "cp-user-callstack" : "stack";
    write_export(
        "time-profile",
        format(COLUMN("time", "sample-time") COLUMN("thread", "thread") COLUMN("%s", "%s"), name, stack_shapes[i].type),
        format("%s%s", row, row));
    run("tsdb import t.xml");
    assert_rows("SELECT stack, weight FROM folded_stacks", format("%s|2", stack_shapes[i].stack));
    assert_rows("SELECT pid, tid, samples, (SELECT count(*) FROM stacks) FROM thread_summary", "9|7|2|1");
    if (i == 1)
        assert_rows("SELECT module, address, file, line FROM frames WHERE symbol = 'leaf'", "app|0x10|/src/a.c|12");
}

TEST(an_unknown_table_with_times_becomes_intervals) {
    write_export(
        "new-in-xcode", COLUMN("start", "start-time") COLUMN("duration", "duration") COLUMN("size", "size-in-bytes"),
        "<row><start-time>10</start-time><duration id='1'>5</duration><size-in-bytes fmt='1 KiB'>1024</size-in-bytes></row>"
        "<row><sentinel/><duration ref='1'/><sentinel/></row>");
    run("tsdb import t.xml");
    assert_rows("SELECT kind, category, start_ns, duration_ns, json_extract(args, '$.size') FROM interval_details",
                "other|new-in-xcode|10|5|1024");
    assert_rows("SELECT code, count FROM import_notes", "no_time|1");
}

TEST(a_folder_pairs_its_table_of_contents_and_keeps_secrets_out) {
    write_file("said", run("tsdb import \"$SAMPLES/xctrace\" 2>&1 && tsdb report && tsdb report --format html"));
    assert_rows("SELECT target_pid, (SELECT group_concat(DISTINCT pid) FROM tracks) FROM layers", "4242|4242");
    run("! grep -a -e must-not-be-stored -e Bystander session.db said");
    assert_has(read_file("said"), "12.50 s  server");
    assert_has(read_file("said"), "not utilisation");
}

TEST(a_table_of_contents_among_the_files_is_paired_too) {
    run("tsdb import \"$SAMPLES\"/xctrace/*");
    assert_rows("SELECT target_pid FROM layers", "4242");
}

TEST(without_a_target_the_import_says_that_it_kept_everything) {
    assert_has(run("tsdb import \"$SAMPLES\"/xctrace/*.gz 2>&1"), "all processes were kept");
    assert_rows("SELECT count(DISTINCT pid) FROM tracks", "2");
}

TEST(exports_of_one_recording_are_one_repeat) {
    const char *tables[] = {"kdebug", "metal-gpu-intervals"};
    write_file(
        "toc.xml",
        "<trace-toc><run number='1'><data><table schema='kdebug'/><table schema='metal-gpu-intervals'/></data></run></trace-toc>");
    for (int table = 0; table < 2; table++) {
        write_export(tables[table], COLUMN("start", "start-time") COLUMN("duration", "duration"), "");
        run(format("sed 's/table\\[1/table[%d/' t.xml | tsdb import --run r --toc toc.xml -", table + 1));
    }
    assert_rows("SELECT group_concat(repeat) FROM layers", "1,1");
}

TEST(a_cut_off_export_names_its_line_and_can_be_salvaged) {
    run("gzip -dc \"$SAMPLES\"/xctrace/*.gz > whole.xml && head -n 20 whole.xml > t.xml");
    assert_fails("tsdb import t.xml", 1, "t.xml, line 2");
    run("tsdb import --salvage t.xml");
    assert_rows("SELECT count(*) FROM intervals", format("%d", (int)strtol(run("grep -c '</row>' t.xml"), NULL, 10)));
}

#define SAMPLE_COLUMNS                                                                                                 \
    COLUMN("time", "sample-time")                                                                                      \
    COLUMN("thread", "thread")                                                                                         \
    COLUMN("thread-state", "thread-state") COLUMN("weight", "weight") COLUMN("stack", "backtrace")
#define SAMPLE(time, state, weight, frames)                                                                            \
    "<row><sample-time>" #time "</sample-time>" THREAD "<thread-state>" state "</thread-state><weight>" #weight        \
    "</weight><backtrace>" frames "</backtrace></row>"
#define IN(name) "<frame name='" name "'/>"
#define SAMPLES                                                                                                        \
    SAMPLE(1, "Running", 30, IN("malloc") IN("decode") IN("decode") IN("main"))                                        \
    SAMPLE(2, "Running", 50, IN("strlen") IN("decode") IN("main"))                                                     \
    SAMPLE(3, "Running", 20, IN("draw") IN("main")) SAMPLE(4, "Blocked", 900, IN("wait") IN("main"))

TEST(functions_are_weighed_with_their_callees_and_blocked_samples_are_idle) {
    write_export("time-profile", SAMPLE_COLUMNS, SAMPLES);
    run("tsdb import t.xml && tsdb check");
    assert_rows("SELECT symbol, self, total FROM symbol_summary WHERE metric = 'time' ORDER BY total DESC, symbol",
                "main|0|100\ndecode|0|80\nstrlen|50|50\nmalloc|30|30\ndraw|20|20");
    assert_rows("SELECT symbol, total FROM hot_path ORDER BY depth", "main|100\ndecode|80\nstrlen|50");
    assert_rows("SELECT value FROM headlines WHERE name = 'busy samples'", "3");
    assert_has(run("tsdb report | sed -n 2p"),
               "1. decode takes 0.08 us (80% of the busy time), 63% of that in strlen.");
    assert_lacks(run("tsdb export t --format folded --no-idle"), "wait");
}

TEST(a_hang_is_named_by_its_type_and_explained_by_its_recordings_samples) {
    write_export("time-profile", SAMPLE_COLUMNS, SAMPLES);
    run("tsdb import --run r --repeat 1 --name samples t.xml");
    write_export("potential-hangs",
                 COLUMN("start", "start-time") COLUMN("duration", "duration") COLUMN("hang-type", "hang-type")
                     COLUMN("thread", "thread"),
                 "<row><start-time>0</start-time><duration>9</duration><hang-type>Microhang</hang-type>" THREAD
                 "</row>");
    run("tsdb import --run r --repeat 1 t.xml");
    assert_rows("SELECT kind, name, tid, samples, hot_function FROM slow_moments", "hang|Microhang|7|3|decode");
    assert_lacks(run("tsdb report t"), "shader");
}

static const struct {
    const char *frame, *cost;
} unstable_frames[] = {
    {"<frame name='0x100003f10' addr='0x100003f10'><binary name='App' load-addr='0x100000000'/></frame>", "App+0x3f10"},
    {IN("app::parse::h508fcdedd66efbaa"), "app::parse"},
    {IN("app::hash"), "app::hash"},
    {IN("Read Surface: 13 14 -> Write Surface: 9"), "Read Surface -> Write Surface"},
    {IN("Write Surface: 9"), "Write Surface"},
    {IN("net.py(12): forward"), "net.py: forward"},
    {IN("forward (net.py:12)"), "forward (net.py)"},
    {IN("game.exe!0x00007ff6a0001004"), "game.exe!<unresolved>"},
};

LOOP_TEST(costs_have_names_that_hold_from_build_to_build, COUNT_OF(unstable_frames)) {
    write_export("time-profile", SAMPLE_COLUMNS, format(SAMPLE(1, "Running", 1, "%s"), unstable_frames[i].frame));
    run("tsdb import t.xml");
    assert_rows("SELECT name FROM costs", unstable_frames[i].cost);
}

#define SIGNPOST(time, type, id)                                                                                       \
    "<row><event-time>" #time "</event-time>" THREAD "<event-type>" type "</event-type><os-signpost-identifier>" #id   \
    "</os-signpost-identifier><signpost-name>load</signpost-name></row>"

TEST(signposts_pair_by_their_identifier) {
    write_export("os-signpost",
                 COLUMN("time", "event-time") COLUMN("thread", "thread") COLUMN("event-type", "event-type")
                     COLUMN("identifier", "os-signpost-identifier") COLUMN("name", "signpost-name"),
                 SIGNPOST(1, "Begin", 7) SIGNPOST(2, "Begin", 8) SIGNPOST(3, "Event", 8) SIGNPOST(4, "End", 7)
                     SIGNPOST(9, "End", 8) SIGNPOST(10, "End", 8) SIGNPOST(11, "Begin", 9));
    run("tsdb import t.xml && tsdb check");
    assert_rows("SELECT name, start_ns, duration_ns FROM intervals ORDER BY start_ns", "load|1|3\nload|2|7");
    assert_rows("SELECT time_ns FROM instants", "3");
    assert_rows("SELECT code, count FROM import_notes", "no_time|1\nunmatched_end|1");
}

#define GPU_ROW(start, channel)                                                                                        \
    "<row><start-time>" #start "000000</start-time><duration>4000000</duration><gpu-channel-name>" channel             \
    "</gpu-channel-name><gpu-state>Active</gpu-state><metal-command-buffer-id>5</metal-command-buffer-id></row>"

TEST(command_buffers_of_any_channel_are_shown_and_united) {
    write_export("metal-gpu-intervals",
                 COLUMN("start", "start-time") COLUMN("duration", "duration") COLUMN("c", "gpu-channel-name")
                     COLUMN("s", "gpu-state") COLUMN("b", "metal-command-buffer-id"),
                 GPU_ROW(1, "Vertex") GPU_ROW(3, "Fragment"));
    run("tsdb import t.xml");
    assert_rows("SELECT command_buffer, sum_ms, covered_ms FROM command_buffer_totals", "5|8.0|6.0");
    assert_has(run("tsdb report"), "Costliest command buffers");
}

TEST(a_one_frame_kperf_stack_is_not_doubled) {
    write_export(
        "time-sample", COLUMN("time", "sample-time") COLUMN("cp-user-callstack", "kperf-bt"),
        "<row><sample-time>1</sample-time><kperf-bt><text-addresses>16</text-addresses><text-address>16</text-address></kperf-bt></row>");
    run("tsdb import t.xml");
    assert_rows("SELECT stack FROM folded_stacks", "0x10");
}
