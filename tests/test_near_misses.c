/* Profiles that tsdb does not read are named, and never read as something else. */
#include "support.h"

#define STALL "Reactor stalled for 9 ms on shard 0. Backtrace: 0x1"

static const struct {
    const char *text, *advice;
} profiles[] = {
    {"{'meta':{'version':24,'stackwalk':1},'threads':[{'stringTable':['" STALL "']}]}", "Gecko"},
    {"{'libs':[{'name':'XUL','breakpadId':'E6'}],'meta':{}}", "Gecko"},
    {"{'label':'a','markers':[],'profile':{'libs':[{'breakpadId':'E6'}]}}", "Gecko"},
    {"{'meta':{'categories':[{'name':'}'}],'preprocessedProfileVersion':54}}", "samply"},
    {"{\n  'threads' : [\n    {\n      'stackTable' : {}\n    }\n  ]\n}\n", "Gecko"},
    {"{'$schema':'https:\\/\\/www.speedscope.app\\/file-format-schema.json'}", "speedscope"},
    {"{'shared':{'frames':[{'name':'a;b 1'}]},'profiles':[]}", "speedscope"},
    {"{'profiles':[{'samples':[[0]],'startValue':0}]}", "py-spy record --format raw"},
    {"# callgrind format\nversion: 1\nevents: Ir\n", "callgrind"},
    {"desc: I1 cache: 32768 B\ncmd: python -c a\nb;c 1\nevents: Ir\nfl=a.c\nfn=f\n1 2\n", "cachegrind"},
    {"version: 1\r\ncreator: xdebug 3.4.0\r\n\r\nevents: Time\r\nfl=(1) a.php\r\nfn=(1) f\r\n1 2\r\n", "callgrind"},
    {"events: 1\nfn=a;b 1\n1 2\n", "no whole stacks"},
    {"{'schema':'1.0.1','nodes':[{'name':'aten::empty','id':5,'rf_id':3}]}", "PyTorch execution trace"},
};

static void assert_named(const char *advice) {
    assert_fails("tsdb import x", 1, advice);
    assert_fails("tsdb import x --format folded", 1, advice);
    assert_fails("gzip < x | tsdb import -", 1, advice);
    Outcome outcome = shell("mkdir d; mv x d; echo 'a;b 1' > d/good; tsdb import d");
    ck_assert_int_eq(outcome.status, 0);
    assert_has(outcome.err, advice);
    assert_rows("SELECT name FROM layers", "good");
}

LOOP_TEST(a_foreign_profile_is_named, COUNT_OF(profiles)) {
    write_json("x", profiles[i].text);
    assert_named(profiles[i].advice);
}

TEST(a_flight_recording_is_named) {
    write_bytes("x", TEXT("FLR\0\0\2\0\1\n" STALL "\n"));
    assert_named("jfrconv --cpu -o collapsed");
}

TEST(the_telling_key_may_come_late) {
    run("(echo '{\"counters\":['; seq -f %g, 300000; echo '0],\"meta\":{\"stackwalk\":1}}') > x");
    assert_named("Gecko");
}

static const char *const strangers[] = {
    "{'nodes':[{'id':1}],'edges':[]}",
    "{'meta':{},'other':{'stackwalk':1},'shared':{}}",
    "{'a':1}\n{'shared':{'frames':1}}\n",
    "version: 1\nevents:\n  - push\n",
};

LOOP_TEST(a_common_key_names_nothing, COUNT_OF(strangers)) {
    write_json("x", strangers[i]);
    assert_fails("tsdb import x", 1, "this is not a capture");
}

TEST(a_trace_with_such_keys_is_imported) {
    write_json("x", "{'meta':{'stackwalk':1},'traceEvents':[" OP("a", 1, 1) "{}]}");
    run("tsdb import x");
}
