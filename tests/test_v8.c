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
