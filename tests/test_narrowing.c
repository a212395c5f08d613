/* A narrowed answer is that of a capture which held only that part. */
#include "support.h"

#define IN(pid, category, name, tid, ts, dur, args)                                                                    \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':" #ts ",'dur':" #dur          \
    ",'args':{" args "}},"
#define WORK(pid, tid, op, ts, id)                                                                                     \
    IN(pid, "cpu_op", op, tid, ts##00, 50, "")                                                                         \
    IN(pid, "cuda_runtime", "cudaLaunchKernel", tid, ts##10, 5, "'correlation':" #id)                                  \
    IN(0, "kernel", op "_kernel", 7, ts##30, 90, "'device':0,'stream':7,'correlation':" #id)
#define NAMED(what, pid, tid, name)                                                                                    \
    "{'ph':'M','name':'" what "_name','pid':" #pid ",'tid':" #tid ",'args':{'name':'" name "'}},"

#define NAMES NAMED("process", 1, 1, "train") NAMED("thread", 1, 1, "main")
#define HELPER_NAME NAMED("thread", 1, 2, "helper 1")
#define STEP_1 IN(1, "user_annotation", "ProfilerStep#1", 1, 100, 300, "")
#define STEP_2 IN(1, "user_annotation", "ProfilerStep#2", 1, 400, 300, "")
#define ADD WORK(1, 1, "add", 1, 1)
#define MUL WORK(1, 1, "mul", 4, 2)
#define COPY HELPER_NAME WORK(1, 2, "copy", 5, 3)
#define OTHER NAMED("process", 2, 3, "serve") WORK(2, 3, "decode", 8, 4)
#define WHOLE NAMES STEP_1 STEP_2 ADD MUL COPY OTHER

static const struct {
    const char *flags, *part;
} parts[] = {
    {"--pid 1", NAMES STEP_1 STEP_2 ADD MUL COPY},
    {"--process SERVE", OTHER},
    {"--tid 1", NAMES STEP_1 STEP_2 ADD MUL},
    {"--thread 'help*'", NAMED("process", 1, 2, "train") COPY},
    {"--step 2", NAMES STEP_2 MUL COPY},
    {"--from 300us", NAMES STEP_2 MUL COPY OTHER},
    {"--from 100000 --to '0.3 ms'", NAMES STEP_1 ADD},
    {"--to 350us", NAMES STEP_1 ADD IN(1, "cpu_op", "mul", 1, 400, 50, "")
                       IN(1, "cuda_runtime", "cudaLaunchKernel", 1, 410, 5, "'correlation':2")
                           IN(0, "kernel", "mul_kernel", 7, 430, 90, "'device':0,'stream':7,'correlation':2")},
    {"--focus 'm?l'", NAMES MUL},
    {"--ignore mul", NAMES STEP_1 STEP_2 ADD COPY OTHER},
    {"--pid 1 --focus 'ProfilerStep#1'", NAMES STEP_1 ADD},
};

LOOP_TEST(a_narrowed_report_is_that_of_the_part, COUNT_OF(parts)) {
    import_events(WHOLE);
    Outcome narrowed = shell(format("tsdb report --all --format csv %s", parts[i].flags));
    assert_has(narrowed.err, "Narrowed by --");
    run("rm session.db");
    import_events(parts[i].part);
    ck_assert_str_eq(narrowed.out, run("tsdb report --all --format csv"));
}

static const char *const samples[] = {"simulated-cuda.json.gz",  "simulated-etw.jsonl.gz", "simulated-metal.log.gz",
                                      "simulated-stalls.log.gz", "tsdb-import.perf.gz",    "node-timers.json.gz"};

LOOP_TEST(a_window_around_everything_changes_no_cost, COUNT_OF(samples)) {
    run(format("tsdb import \"$SAMPLES/%s\"", samples[i]));
    const char *costs = "'SELECT kind, name, total FROM costs ORDER BY 1, 2, 3' --format csv";
    const char *whole = run(format("tsdb query %s", costs));
    ck_assert_int_gt(text_count_newlines(text_of(whole)), 3);
    ck_assert_str_eq(run(format("tsdb query --to 1h %s", costs)), whole);
}

TEST(every_command_takes_the_filters_and_says_so) {
    import_events(WHOLE);
    run("for r in a b; do tsdb import t.json --run $r --name $r-1; done");
    static const char *const commands[] = {"report", "report --format markdown", "compare a b", "trend",
                                           "query 'SELECT 1'"};
    for (size_t at = 0; at < COUNT_OF(commands); at++)
        assert_has(run(format("tsdb %s --tid 2 >out && sed 1q out", commands[at])), "Narrowed by --tid 2");
    assert_has(run("tsdb report t --tid 2 --format json | sed 1q"), "Narrowed by --tid 2");
    assert_has(run("tsdb report t --ignore '[m<]ul' --format html"), "--ignore '[m\\u003c]ul'");
    ck_assert_str_eq(run("tsdb export t --format folded --pid 2"), "decode;decode_kernel 90000\n");
    assert_lacks(run("tsdb export t --format chrome --pid 1"), "decode");
    assert_has(run("tsdb compare a b --pid 1 --kind path --format csv"), "path,");
    assert_has(run("tsdb report t --focus mul"), "(between ops)");
}

TEST(spans_are_cut_at_the_window) {
    import_events(OP("outer", 0, 100) OP("inner", 40, 40));
    ck_assert_str_eq(
        run("tsdb query --from 50us --to 90us --format csv 'SELECT name, duration_ns, self_ns FROM intervals'"),
        "name,duration_ns,self_ns\nouter,40000,10000\ninner,30000,30000\n");
}

TEST(a_gpus_annotation_stays_whole_with_the_launches_under_it) {
    import_events(OP("first", 0, 10) CALL(1, 1) KERNEL("k", 100, 50, 1) OP("second", 20, 10) CALL(21, 2)
                      KERNEL("k", 200, 50, 2) SPAN("gpu_user_annotation", "early", 7, 100, 50, "")
                          SPAN("gpu_user_annotation", "late", 7, 200, 50, ""));
    ck_assert_str_eq(
        run("tsdb query --to 15us --format csv \"SELECT name, duration_ns FROM intervals WHERE category GLOB 'gpu*'\""),
        "name,duration_ns\nearly,50000\n");
}

TEST(stacks_are_chosen_by_any_frame_in_summaries_too) {
    write_file("p.folded", "main;parse(int);read 5\nmain;parse(int);copy 3\nmain;draw;copy 2\n");
    run("tsdb import p.folded && tsdb import p.folded --summary --name s");
    ck_assert_str_eq(run("tsdb export p --format folded --focus parse --ignore copy"), "main;parse(int);read 5\n");
    ck_assert_str_eq(run("tsdb export s --format folded --focus draw"), "main;draw;copy 2\n");
    assert_fails("tsdb report p --from 1s", 1, "p has no times");
    assert_fails("tsdb report s --from 1s", 1, "s is a summary, and narrowing it in time needs single events");
}

static const struct {
    const char *flags, *message;
} misses[] = {
    {"--pid 9", "t has no process 9; the nearest: 1 (train), 2 (serve)"},
    {"--process trian", "the nearest: 1 (train)"},
    {"--thread helper", "t has no thread helper; the nearest: 2 (helper 1)"},
    {"--step 3", "its steps are 1 to 2"},
    {"--from 5s", "it lasts 0.00082 s"},
    {"--focus decoder", "no function, op or annotation decoder; the nearest: decode,"},
    {"--ignore decoder", "no function, op or annotation decoder; the nearest: decode,"},
    {"--pid 1 --focus decode", "nothing that passes these filters"},
};

LOOP_TEST(a_filter_that_matches_nothing_names_what_would, COUNT_OF(misses)) {
    import_events(WHOLE);
    assert_fails(format("tsdb report %s", misses[i].flags), 1, misses[i].message);
}

TEST(a_comparison_needs_a_match_in_every_repeat) {
    import_events(WHOLE);
    run("tsdb import t.json --run a --name a1 && tsdb import t.json --run b --name b1 && tsdb remove t");
    import_events(NAMES ADD);
    run("tsdb import t.json --run b --name b2");
    assert_fails("tsdb compare a b --process serve --fail-above 5", 1, "b2 has no process serve");
    assert_lacks(run("tsdb report --process serve"), "b2");
}

TEST(a_narrowed_query_has_the_users_own_things) {
    import_events(WHOLE);
    rows(
        "ALTER TABLE layers ADD COLUMN owner; UPDATE layers SET owner = 'me'; CREATE TABLE wanted (name);"
        "INSERT INTO wanted VALUES ('add'), ('decode'); CREATE VIEW found AS SELECT name FROM wanted JOIN ops USING (name)");
    ck_assert_str_eq(run("tsdb query --pid 2 --format csv 'SELECT found.name, owner FROM found, layers'"),
                     "name,owner\ndecode,me\n");
}

TEST(a_printed_time_finds_its_moment) {
    run("tsdb import --name log \"$SAMPLES/simulated-stalls.log.gz\"");
    const char *stamp = rows("SELECT logged_at FROM stalls ORDER BY start_ns DESC LIMIT 1");
    assert_has(run(format("tsdb query --from '%s' 'SELECT logged_at FROM stalls' --format csv", stamp)), stamp);
    ck_assert_str_eq(run(format("tsdb query --from '%s' 'SELECT count(*) < 5 AS few FROM stalls' --format csv", stamp)),
                     "few\n1\n");
}
