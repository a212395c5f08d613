#include "support.h"

#define NODE(id, name, more) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" more "}"
#define ROOT NODE(1, "(root)", ",'children':[2]")
#define PROFILE(nodes, samples, deltas)                                                                                \
    "{'nodes':[" nodes "],'startTime':1000,'samples':[" samples "],'timeDeltas':[" deltas "]}"

TEST(a_sample_lasts_until_the_next_in_time) {
    write_json("t", PROFILE(ROOT "," NODE(2, "a", "") "," NODE(3, "b", ",'parent':2"), "2,3,2,1", "10,30,-20,50.5"));
    run("tsdb import t && tsdb check");
    assert_rows("SELECT time_ns, weight FROM samples", "1010000|10000\n1020000|20000\n1040000|30500\n1070500|0");
    assert_rows("SELECT symbol, self, total FROM symbol_summary WHERE metric = 'time' AND total ORDER BY 1",
                "a|30000|60500\nb|30500|30500");
    assert_rows("SELECT weight FROM folded_stacks WHERE stack = '<no stack>'", "1");
}

TEST(nameless_functions_go_by_their_script) {
    write_json("t",
               PROFILE("{'id':1,'callFrame':{'functionName':'','url':'http://h/x/app.js?key=a/b#c','lineNumber':11}},"
                       "{'id':2,'parent':1,'callFrame':{'functionName':'','url':'http://h/','lineNumber':0}}",
                       "2", "1"));
    run("tsdb import t && ! grep -a key=a session.db");
    assert_rows("SELECT stack FROM folded_stacks", "(anonymous app.js:12);(anonymous)");
}

TEST(undefined_nodes_are_counted) {
    write_json("t", PROFILE(NODE(2, "a", ",'parent':8"), "2,9", "1,1"));
    run("tsdb import t");
    assert_rows("SELECT stack, code, count FROM folded_stacks, import_notes ORDER BY 1",
                "<no stack>|undefined_node|2\na|undefined_node|2");
}

static const struct {
    const char *json, *message, *salvaged;
} damages[] = {
    {PROFILE(NODE(2, "a", ""), "2,2,2", "1,1"), "3 samples, but 2 timeDeltas", "2"},
    {PROFILE(NODE(2, "a", ""), "2,null", "1,1"), "a sample is not the id of a node", "1"},
    {PROFILE(NODE(2, "a", ",'parent':3") "," NODE(3, "b", ",'parent':2"), "2", "1"), "node 2 go round in a circle",
     "1"},
    {"{'nodes':[" NODE(2, "a", "") "],'samples':[2,2,2],'timeDeltas':[10,10,1", "at byte 92, the profile is cut off",
     "2"},
    {"{'nodes':[" NODE(2, "a", "") "],'samples':[2],'timeDeltas':[10],?", "the JSON is not valid", "1"},
    {"[{'ph':'P','name':'Profile','ts':1,'args':{'data':{'samples':[2,2],'timeDeltas':[1]}}}]",
     "at byte 1, the profile has 2", "1"},
    {"{'nodes':[" NODE(2, "a", ",'hitCount':-1") "," NODE(3, "b", ",'hitCount':1") "]}", "hitCount of node 2", "1"},
    {"{'traceEvents':[],'samples':[{'ts':1,'weight':-1},{'ts':2}]}", "ts or weight", "1"},
    {"{'traceEvents':[],'samples':[{'ts':1},{'ts':2", "cut off", "1"},
};

LOOP_TEST(damage_is_refused_and_the_rest_can_be_salvaged, COUNT_OF(damages)) {
    write_json("t", damages[i].json);
    assert_fails("tsdb import t", 1, damages[i].message);
    run("test ! -e session.db && tsdb import --salvage t && tsdb check");
    assert_rows("SELECT count(*) FROM samples", damages[i].salvaged);
}

TEST(depth_and_size_have_limits) {
    write_json("start", "{'nodes':[" NODE(0, "f", ""));
    assert_fails("(cat start; seq 10000 | awk '{ printf \",{\\\"id\\\":%d,\\\"parent\\\":%d}\", $1, $1 - 1 }';"
                 " echo '],\"samples\":[10000],\"timeDeltas\":[1]}') | tsdb import -",
                 1, "limit of 10,000 frames");
    assert_fails("(cat start; printf ,; yes '[' | head -n 300) | tsdb import -", 1, "limit of 256 levels");
    assert_fails("(cat start; printf ',\"'; head -c 36000000 /dev/zero | tr '\\0' x) | tsdb import -", 1,
                 "limit of 32 MiB");
}

TEST(other_layouts_are_named) {
    write_json("heap", "{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0}}");
    write_json("old", "{'head':{'functionName':'(root)','children':[]}}");
    assert_fails("tsdb import heap", 1, ".heapprofile");
    assert_fails("tsdb import old", 1, "old nested layout");
}

#define SELF(metric) "SELECT symbol, self FROM symbol_summary WHERE metric = '" metric "' AND self ORDER BY 1"
#define IS_MARKED "SELECT instr(coalesce(reader_rules, ''), 'profile_samples') > 0 FROM layers"
#define PLAIN PROFILE(ROOT "," NODE(2, "a", ",'hitCount':9"), "2,2", "1,5")

static const char *const wrappers[] = {"%s", "{'profile':%s}", "{'id':1,'result':{'profile':%s}}",
                                       "{'method':'Profiler.consoleProfileFinished','params':{'id':'1','profile':%s}}"};

LOOP_TEST(the_inspectors_wrappers_are_opened, COUNT_OF(wrappers)) {
    write_json("t", format(wrappers[i], PLAIN));
    run("tsdb import t");
    assert_rows("SELECT metric, total FROM metrics ORDER BY 1", "samples|2\ntime|5000");
    assert_rows(IS_MARKED, "0");
}

static const char *const untimed[] = {"", ",'samples':[],'timeDeltas':[]", ",'samples':[2,3,2,2]"};

LOOP_TEST(a_profile_with_no_times_is_counted, COUNT_OF(untimed)) {
    write_json("t", format("{'nodes':[" ROOT
                           "," NODE(2, "a", ",'hitCount':3") "," NODE(3, "b", ",'parent':2,'hitCount':1") "]%s}",
                           untimed[i]));
    assert_has(run("tsdb import t 2>&1 && tsdb check && tsdb report"), "have no time");
    assert_rows("SELECT stack, weight FROM folded_stacks ORDER BY 1", "a|3\na;b|1");
    assert_rows("SELECT metric FROM metrics", "samples");
    assert_rows(IS_MARKED, "1");
}

#define PIECE(name, id, tid, ts, data)                                                                                 \
    "{'ph':'P','name':'" name "','pid':1,'tid':" #tid ",'id':" #id ",'ts':" #ts ",'args':{'data':{" data "}}},"
#define START(id, tid, ts, more) PIECE("Profile", id, tid, ts, "'startTime':" #ts more)
#define SAMPLED(name, more) "'cpuProfile':{'nodes':[" NODE(2, name, "") "],'samples':[2,2]" more "}"
#define CHUNK(id, name, more) PIECE("ProfileChunk", id, 9, 9000, SAMPLED(name, "") ",'timeDeltas':[0,100]" more)
#define DELTAS(data) START(1, 1, 0, "") PIECE("ProfileChunk", 1, 9, 9, data)
#define WHOLE(name)                                                                                                    \
    "{'ph':'I','name':'CpuProfile','pid':1,'tid':1,'ts':900,'args':{'data':{" SAMPLED(                                 \
        name, ",'startTime':20,'timeDeltas':[0,100]") "}}},"

static const struct {
    const char *events, *times, *notes, *is_marked;
} profiles[] = {
    {START(1, 1, 10, "") CHUNK(1, "a", "") START(2, 1, 50, "") CHUNK(2, "b", ""), "a|100000", "second_profiler|2", "1"},
    {START(1, 1, 10, ",'source':'Inspector'") CHUNK(1, "a", "") START(2, 1, 50, ",'source':'Internal'")
         CHUNK(2, "b", ""),
     "b|100000", "second_profiler|2", "1"},
    {START(1, 1, 10, ",'source':'SelfProfiling'") CHUNK(1, "a", "") START(2, 1, 50, "")
         CHUNK(2, "b", ",'source':'Inspector'"),
     "b|100000", "second_profiler|2", "1"},
    {START(1, 1, 10, "") CHUNK(1, "a", "") WHOLE("b"), "a|100000", "second_profiler|2", "1"},
    {START(1, 1, 10, "") CHUNK(1, "a", "") START(2, 1, 110, "") CHUNK(2, "b", ""), "a|100000\nb|100000", "", "0"},
    {START(1, 1, 10, "") CHUNK(1, "a", "") START(2, 2, 10, "") CHUNK(2, "b", ""), "a|100000\nb|100000", "", "0"},
    {START(1, 1, 10, ",'source':'Internal'") START(2, 1, 10, "") CHUNK(2, "b", ""), "b|100000", "", "0"},
    {DELTAS(SAMPLED("a", ",'timeDeltas':[1,2]") ",'timeDeltas':[1,2]"), "a|2000", "", "1"},
    {DELTAS(SAMPLED("a", ",'timeDeltas':[1,7]") ",'timeDeltas':[1,2]"), "a|2000", "unread_fields|1", "1"},
    {DELTAS("'timeDeltas':[1,2]," SAMPLED("a", ",'timeDeltas':[1,7]")), "a|2000", "unread_fields|1", "1"},
    {DELTAS(SAMPLED("a", ",'timeDeltas':[1,2]") ",'timeDeltas':[]"), "a|2000", "", "0"},
};

LOOP_TEST(no_time_counts_twice, COUNT_OF(profiles)) {
    import_events(profiles[i].events);
    assert_rows(SELF("time"), profiles[i].times);
    assert_rows("SELECT code, count FROM import_notes", profiles[i].notes);
    assert_rows(IS_MARKED, profiles[i].is_marked);
}

LOOP_TEST(a_profile_is_on_its_events_clock, 2) {
    import_events(format(PIECE("Profile", 1, 1, 8000, "'startTime':%d") CHUNK(1, "a", ""), i ? 5 : 7997));
    assert_rows("SELECT time_ns FROM samples", "8000000\n8100000");
    assert_rows(IS_MARKED, i ? "1" : "0");
}

#define EVENTS "'traceEvents':[{'ph':'M','name':'thread_name','pid':1,'tid':'5','args':{'name':'js'}}]"
#define FRAMES "'stackFrames':{'1':{'name':'main'},'x':{'name':'f','parent':1}}"
#define SAMPLES                                                                                                        \
    "'samples':[{'ts':'30','tid':5,'sf':1},{'ts':10,'pid':1,'tid':'5','weight':'1','sf':'x'},{'ts':35,'tid':5,'sf':'1'}]"

static const char *const orders[] = {EVENTS "," SAMPLES "," FRAMES, FRAMES "," EVENTS "," SAMPLES,
                                     SAMPLES "," FRAMES "," EVENTS};

LOOP_TEST(top_level_samples_are_read_in_any_order, COUNT_OF(orders)) {
    write_json("t", format("{%s,'other':{'samples':[1]}}", orders[i]));
    run("tsdb import t && tsdb check");
    assert_rows(SELF("time"), "f|20000\nmain|5000");
    assert_rows("SELECT pid, tid, name, metadata FROM tracks, (SELECT metadata FROM layers)",
                "1|5|js|{\"other\":{\"samples\":[1]}}");
    assert_rows(IS_MARKED, "1");
}

TEST(top_level_samples_can_be_many) {
    Buffer json = {0};
    buffer_add_string(&json, "{'stackFrames':{");
    for (int n = 0; n < 50000; n++)
        buffer_printf(&json, "'%d':{'name':'f%d','category':'JavaScript'},", n, n % 2);
    buffer_add_string(&json, "'last':{'name':'C:\\Users','parent':'0'}},'samples':[");
    for (int n = 0; n < 50000; n++)
        buffer_printf(&json, "{'ts':'%d','tid':'5','sf':%d},", n, n);
    buffer_add_string(&json, "{'ts':50000,'tid':5,'sf':'last'}]," EVENTS "}");
    write_json("t", keep(&json));
    run("tsdb import t");
    assert_rows(SELF("samples"), "C:\\Users|1\nf0|25000\nf1|25000");
    assert_rows("SELECT code FROM import_notes", "backslashes");
}

static const struct {
    const char *members, *metrics, *notes;
} sampled[] = {
    {EVENTS ",'samples':[{'ts':1,'sf':1,'weight':3},{'ts':2,'sf':1,'weight':'1.2'}]", "samples|4", "rounded_weights|1"},
    {EVENTS ",'samples':[{'ts':1,'sf':1,'name':'cycles','weight':300}]", "cycles|300\nsamples|1", ""},
    {EVENTS ",'samples':[{'ts':1,'sf':7},{'sf':1},4]", "samples|1\ntime|0", "no_time|2\nundefined_node|1"},
    {"'traceEvents':[{'ph':'P','ts':1,'sf':1},{'ph':'P','ts':3,'sf':'x'}]", "samples|2\ntime|2000", ""},
    {"'traceEvents':[{'ph':'i','ts':1,'sf':1}],'samples':[]", "", "unmatched_stack|1"},
    {EVENTS, "", "unmatched_stack|2"},
    {SAMPLES ",'traceEvents':[" START(1, 5, 0, "") CHUNK(1, "a", "") "]", "samples|2\ntime|100000",
     "second_profiler|3"},
};

LOOP_TEST(top_level_samples_are_weighed_or_noted, COUNT_OF(sampled)) {
    write_json("t", format("{%s," FRAMES "}", sampled[i].members));
    run("tsdb import t && tsdb check && tsdb report");
    assert_rows("SELECT metric, total FROM metrics ORDER BY 1", sampled[i].metrics);
    assert_rows("SELECT code, count FROM import_notes ORDER BY 1", sampled[i].notes);
}

TEST(a_hermes_function_is_one_whatever_line_it_is_at) {
    write_json(
        "t",
        "{" EVENTS ",'samples':[{'ts':1,'sf':0},{'ts':2,'sf':1.0},{'ts':3,'sf':2}],'stackFrames':["
        "{'name':'f(http://h:80/a.js?key=1:4:2)','funcLine':'3'},{'name':'f(http://h:80/a.js?key=1:5:2)','funcLine':'3'},"
        "{'name':'anonymous(a.js:9:1)','funcLine':'8'}]}");
    run("tsdb import t && ! grep -a key=1 session.db");
    assert_rows(SELF("samples"), "(anonymous a.js:8)|1\nf|2");
}
