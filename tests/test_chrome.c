#include "support.h"

TEST(times_keep_every_nanosecond) {
    import_events(OP("late", 1712345678901234.567, 0.0015) OP("early", -2.5, 1e1));
    assert_rows("SELECT name, start_ns, duration_ns FROM intervals ORDER BY start_ns",
                "early|-2500|10000\nlate|1712345678901234567|2");
}

TEST(self_time_subtracts_the_union_of_children) {
    import_events(OP("outer", 0, 100) OP("a", 10, 30) OP("b", 30, 20) OP("inner", 12, 5));
    assert_rows("SELECT name, depth, self_ns FROM intervals ORDER BY start_ns",
                "outer|0|60000\na|1|25000\ninner|2|5000\nb|1|20000");
}

TEST(each_attribution_method_applies) {
    import_events(SPAN("cpu_op", "add", 1, 0, 10, "'External id':5") OP("mul", 20, 10) CALL(2, 1) CALL(15, 2)
                      KERNEL("by_call", 22, 1, 1) KERNEL("outside", 24, 1, 2) KERNEL("orphan", 26, 1, 3)
                          SPAN("kernel", "by_id", 7, 27, 1, "'External id':5") SPAN("kernel", "by_time", 7, 28, 1, ""));
    assert_rows(
        "SELECT kernel_name, op_name, method, delay_ns FROM kernel_ops ORDER BY launch_id",
        "by_call|add|correlation|19000\noutside||outside_op|8000\norphan||no_launch_call|\nby_id|add|external_id|\nby_time|mul|time|");
    assert_rows("SELECT name, gpu_time_us, self_cpu_time_us FROM ops ORDER BY name", "add|2.0|9.0\nmul|1.0|10.0");
    assert_has(run("tsdb report"), "no op: its launch call was not recorded");
}

TEST(every_argument_reads_back) {
    import_events(OP("none", 0, 1) SPAN(
        "c", "rich", 1, 2, 1,
        "'s':'100% \\u00e9\\n','deep':{'a':[1,2.50,null,true]},'big':18446744073709551615,"
        "'a':1000001,'b':1000002,'c':1000003,'d':1000004,'e':1000005,'f':1000006,'g':1000007,'h':1000008,'i':-1000009"));
    assert_rows(
        "SELECT args FROM interval_details ORDER BY start_ns",
        "{}\n{\"s\":\"100% \xc3\xa9\\n\",\"deep\":{\"a\":[1,2.50,null,true]},\"big\":18446744073709551615,\"a\":1000001,\"b\":1000002,"
        "\"c\":1000003,\"d\":1000004,\"e\":1000005,\"f\":1000006,\"g\":1000007,\"h\":1000008,\"i\":-1000009}");
}

TEST(arguments_that_repeat_are_stored_once) {
    import_events(CALL(1, 1) CALL(2, 2) CALL(3, 3));
    assert_rows("SELECT count(*) FROM argument_sets", "1");
    assert_rows("SELECT group_concat(json_extract(args, '$.correlation')) FROM interval_details", "1,2,3");
}

TEST(async_spans_pair_by_category_and_id) {
    import_events(
        "{'ph':'b','cat':'net','name':'get','id':'0x1','pid':1,'tid':1,'ts':1},{'ph':'e','cat':'net','name':'get','id':'0x1','pid':1,'tid':2,'ts':4},"
        "{'ph':'S','cat':'net','name':'old','id2':{'local':1},'pid':1,'ts':2},{'ph':'F','cat':'net','name':'old','id2':{'local':1},'pid':2,'ts':3},"
        "{'ph':'b','cat':'net','name':'get','id':'0x1','pid':1,'tid':1,'ts':6},{'ph':'e','cat':'net','name':'get','id':'0x1','pid':1,'tid':1,'ts':9},");
    assert_rows("SELECT kind, name, duration_ns FROM interval_details ORDER BY start_ns",
                "async|get|3000\nasync|old|7000\nasync|get|3000");
    assert_rows("SELECT code, count FROM import_notes ORDER BY code", "unclosed_span|1\nunmatched_end|1");
}

TEST(instants_counters_and_flows_are_stored) {
    assert_has(
        import_events(
            "{'ph':'i','name':'mark','pid':1,'tid':1,'ts':1,'s':'g'},{'ph':'C','name':'heap','pid':1,'ts':2,'args':{'used':5,'free':1.5}},"
            "{'ph':'s','cat':'c','name':'f','id':9,'pid':1,'tid':1,'ts':3},{'ph':'f','bp':'e','cat':'c','name':'f','id':9,'pid':1,'tid':2,'ts':4},"
            "{'ph':'P','name':'x','pid':1,'ts':5},"),
        "other_phase (1)");
    assert_rows("SELECT phase, time_ns, event_id, scope FROM point_details ORDER BY time_ns",
                "i|1000||g\nC|2000||\ns|3000|9|\nf|4000|9|e");
    assert_rows("SELECT series, value FROM counter_values", "used|5\nfree|1.5");
}

TEST(top_level_keys_give_rank_and_metadata_from_either_side) {
    write_json(
        "t.json",
        "{'baseTimeNanoseconds':1712345678901234567,'traceEvents':[" OP(
            "a", 1,
            1) "{'ph':'M','name':'thread_name','pid':'1','tid':'1','ts':0,'args':{'name':'main'}}],'distributedInfo':{'rank':3}}");
    run("tsdb import t.json");
    assert_rows("SELECT rank, start_ns, json_extract(metadata, '$.baseTimeNanoseconds') FROM layers",
                "3|1000|1712345678901234567");
    assert_rows("SELECT pid, tid, name FROM thread_summary", "1|1|main");
}

TEST(damage_names_its_place_and_salvage_keeps_the_rest) {
    write_json("t.json", "[" OP("a", 1, 1) "\n{'ph':'X','name':'say 'hi'','ts':2,'dur':1},\n" OP("c", 3, 1));
    assert_fails("tsdb import t.json", 1, "t.json, line 2: damaged JSON at byte");
    assert_fails("tsdb import t.json", 1, "--salvage");
    run("test ! -e session.db && tsdb import --salvage t.json");
    assert_rows("SELECT group_concat(name), (SELECT code FROM import_notes) FROM intervals", "a,c|damage_skipped");
}

TEST(salvage_counts_every_event_that_it_loses) {
    write_json("t.json", "[" OP("a", 1, 1) OP("x'y'", 2, 1) OP("x'y'", 3, 1) OP("x'y'", 4, 1) OP("b", 5, 1));
    run("tsdb import --salvage t.json");
    assert_rows("SELECT count, (SELECT count(*) FROM intervals) FROM import_notes", "3|2");
}

TEST(a_rank_that_is_cut_short_or_empty_fails_its_folder) {
    run("mkdir d && cp \"$SAMPLES/fused/fused-1.json.gz\" d && gzip -dc d/fused-1.json.gz | head -c 40 > d/rank1.json");
    assert_fails("tsdb import d", 1, "cut off");
    assert_fails("tsdb import --salvage d", 1, "nothing can be salvaged");
    assert_fails(": > d/rank1.json; tsdb import d", 1, "empty");
}

TEST(back_to_back_pairs_read_in_either_order) {
    import_events("{'ph':'B','name':'b','ts':10},{'ph':'E','ts':20},{'ph':'B','name':'a','ts':0},{'ph':'E','ts':10},");
    assert_rows("SELECT name, duration_ns FROM intervals", "a|10000\nb|10000");
}

TEST(a_bad_gzip_checksum_is_damage) {
    write_json("t.json", "[" OP("a", 1, 1));
    run("gzip t.json && printf XXXX | dd of=t.json.gz bs=1 seek=$(($(wc -c < t.json.gz) - 8)) conv=notrunc");
    assert_fails("tsdb import t.json.gz", 1, "gzip data is damaged");
    run("tsdb import --salvage t.json.gz");
    assert_rows("SELECT code FROM import_notes", "input_lost");
}

#define OPEN "{'ph':'B','name':'open','pid':1,'tid':1,'ts':0},"

TEST(spans_open_since_1970_overflow_nothing) {
    import_events(OPEN OPEN OPEN OPEN OPEN OPEN OP("now", 1800000000000000, 1));
    assert_rows("SELECT sum_ns > 1e19, covered_ns FROM covered_time", "1|1800000000000001000");
    run("tsdb check && tsdb report && tsdb report --format html && tsdb compare t t");
}

TEST(real_traces_of_other_profilers_import) {
    run("tsdb import \"$SAMPLES/clang-compile.json.gz\" \"$SAMPLES/node-timers.json.gz\" \"$SAMPLES/fused/fused-1.json.gz\" && tsdb check");
    assert_rows("SELECT count(*) FROM intervals WHERE name = 'ExecuteCompiler'", "1");
    assert_rows("SELECT calls, input_shapes FROM ops WHERE name = 'aten::gelu'", "5|[[128,192],[]]");
}

TEST(events_one_to_a_line_read_like_an_array) {
    write_json(
        "t.jsonl",
        "{'ph':'X','name':'a','pid':1,'tid':1,'ts':0,'dur':5}\r\n\n{'ph':'X','name':'b','pid':1,'tid':1,'ts':1,'dur':2}");
    run("tsdb import t.jsonl");
    assert_rows("SELECT name, self_ns FROM intervals", "a|3000\nb|2000");
    assert_fails("head -c 80 t.jsonl | tsdb import --name cut -", 1, "line 3");
}

#define MARK(phase, name, ts) "{'ph':'" phase "','name':'" name "','cat':'c','id':1,'pid':1,'tid':1,'ts':" #ts "},"
#define B(name, ts) MARK("B", name, ts)
#define E(name, ts) MARK("E", name, ts)

static const struct {
    const char *events, *spans, *notes;
} ties[] = {
    {B("a", 1) E("b", 3) B("b", 3) E("a", 9), "a|8\nb|0", "end_before_begin|1"},
    {B("a", 1) E("b", 3) B("b", 3) E("", 9), "a|8\nb|0", "end_before_begin|1"},
    {B("a", 1) E("", 3) B("b", 3) E("a", 9), "a|8\nb|0", "end_before_begin|1"},
    {E("", 3) B("b", 3) B("a", 5) E("", 9), "b|0\na|4", "end_before_begin|1"},
    {B("a", 1) E("b", 3) B("b", 3) E("b", 4) B("b", 4) E("a", 9), "a|8\nb|0\nb|0", "end_before_begin|2"},
    {B("a", 1) E("b", 3) E("c", 3) B("b", 3) B("c", 3) E("a", 9), "a|8\nb|0\nc|0", "end_before_begin|2"},
    {MARK("b", "a", 1) MARK("e", "b", 3) MARK("b", "b", 3) MARK("e", "a", 9), "a|8\nb|0", "end_before_begin|1"},
    {MARK("F", "", 3) MARK("S", "b", 3), "b|0", "end_before_begin|1"},
    /* These only follow each other. */
    {B("a", 1) E("", 3) B("b", 3) E("", 9), "a|2\nb|6", ""},
    {B("a", 1) E("a", 3) B("a", 3) E("a", 9), "a|2\na|6", ""},
    {B("a", 1) E("a", 3) B("a", 3), "a|2\na|0", "unclosed_span|1"},
    {E("a", 3) B("a", 3) E("a", 9), "a|6", "unmatched_end|1"},
    {E("", 3) B("a", 3) E("", 9), "a|6", "unmatched_end|1"},
};

LOOP_TEST(an_end_before_its_begin_ends_no_other_span, COUNT_OF(ties)) {
    import_events(ties[i].events);
    assert_rows("SELECT name, duration_ns / 1000 FROM intervals ORDER BY start_ns, name", ties[i].spans);
    assert_rows("SELECT code, count FROM import_notes", ties[i].notes);
    assert_rows("SELECT count(*) FROM layers WHERE reader_rules LIKE '%end_before_begin%'",
                ties[i].notes[0] == 'e' ? "1" : "0");
}
