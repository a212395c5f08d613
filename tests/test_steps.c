/* Which spans are steps, which of them are warm-up, and how long they take. */
#include "support.h"

#define RANGE(name, ts, dur) SPAN("user_annotation", name, 1, ts, dur, "")
#define WORKING(name, ts, dur) RANGE(name, ts, dur) OP("mm", ts, 5)
#define STEPS "SELECT step, name, step_ns / 1000, is_warm_up FROM step_summary ORDER BY start_ns"

static const struct {
    const char *events, *steps;
} loops[] = {
    {WORKING("iter 12", 0, 10) WORKING("iter 13", 10, 10) WORKING("iter 14", 20, 12),
     "12|iter||0\n13|iter|10|0\n14|iter|12|0"},
    /* The outermost that repeats, even inside one that does not. */
    {RANGE("train", 0, 40) WORKING("batch", 1, 19) RANGE("layer", 7, 4) RANGE("layer", 12, 4) WORKING("batch", 20, 20)
         RANGE("layer", 27, 4),
     "1|batch||0\n2|batch|20|0"},
    {WORKING("ProfilerStep#4", 0, 20) RANGE("iter", 6, 4) RANGE("iter", 11, 4), "4|ProfilerStep|20|0"},
    /* Stopping the profiler left the last one. */
    {WORKING("ProfilerStep#1", 0, 90) RANGE("ProfilerStep#2", 90, 1), "1|ProfilerStep|90|0"},
    /* Only leading steps are warm-up. */
    {WORKING("i", 0, 900) WORKING("i", 900, 50) WORKING("i", 950, 10) WORKING("i", 960, 10) WORKING("i", 970, 10)
         WORKING("i", 980, 10) WORKING("i", 990, 80),
     "1|i||1\n2|i|50|1\n3|i|10|0\n4|i|10|0\n5|i|10|0\n6|i|10|0\n7|i|80|0"},
    /* What repeats beside the work is no step. */
    {RANGE("log", 0, 1) RANGE("log", 2, 1) OP("mm", 4, 100), ""},
    {WORKING("once", 0, 10), ""},
    /* A first step waits for work from before the capture: with its first launch, or at a sync. */
    {WORKING("ProfilerStep#1", 0, 20) CALL(1, 1) KERNEL("k", 5002, 100, 1), "1|ProfilerStep|102|0"},
    {RANGE("ProfilerStep#1", 0, 5200) KERNEL("earlier", 0, 5000, 9)
         SPAN("cuda_runtime", "cudaDeviceSynchronize", 1, 2, 5000, "") CALL(5010, 1) KERNEL("k", 5012, 100, 1),
     "1|ProfilerStep|200|0"},
};

LOOP_TEST(steps_are_the_outermost_annotation_that_repeats, COUNT_OF(loops)) {
    import_events(loops[i].events);
    assert_rows(STEPS, loops[i].steps);
    run("tsdb check");
}

TEST(a_servers_prefills_and_decodes_are_told_apart) {
    import_events(WORKING("step[EXTEND bs=2 toks=900]", 0, 900) WORKING("step[DECODE bs=32]", 900, 10)
                      WORKING("step[DECODE bs=32]", 910, 12));
    assert_rows("SELECT phase, batch, is_warm_up FROM step_summary", "prefill|2|0\ndecode|32|0\ndecode|32|0");
    const char *report = run("tsdb report");
    assert_has(report, "Decode, batch 32: 11 us a step");
    assert_has(report, "Prefill, batch 2: 900 us a step");
}

TEST(the_verdict_is_about_what_follows_warm_up) {
    import_events(OP("load", 0, 1000) RANGE("i", 1000, 3000) OP("compile", 1000, 3000) RANGE("i", 4000, 10)
                      OP("mm", 4000, 10) RANGE("i", 4010, 10) OP("mm", 4010, 10));
    assert_rows("SELECT name, duration_ns FROM verdict WHERE place > 0", "mm|20000");
    assert_rows("SELECT sum(duration_ns) FROM critical_path", "4020000");
    assert_rows("SELECT value FROM step_times", "10000.0");
    assert_has(run("tsdb report"), "Warm-up took 4 ms, and is left out; 75% of it is compile.");
    assert_has(run("tsdb report --step 1"), "1. compile");
}

TEST(a_pattern_chooses_the_steps) {
    import_events(WORKING("ProfilerStep#1", 0, 40) RANGE("token a", 6, 10) OP("add", 7, 1) RANGE("token b", 16, 20)
                      OP("add", 17, 1));
    run("tsdb import t.json --name tokens --step-pattern 'token *'");
    assert_rows("SELECT layer, step, step_ns FROM step_summary ORDER BY 1, 2", "t|1|40000\ntokens|1|\ntokens|2|20000");
    assert_has(run("tsdb check && tsdb report tokens --step 2"), "of the 20 us critical path");
    assert_has(shell("tsdb import t.json --name none --step-pattern nothing").err, "nothing");
}
