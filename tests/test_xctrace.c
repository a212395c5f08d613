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
