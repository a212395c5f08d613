/* tests/cases/metal has a log for each receipt check. */
#include "support.h"

#define HEADER(ns_per_tick)                                                                                            \
    "ds4: stage-counter cb=1 stages=2 dropped=0 resolved=1 ns_per_tick=" ns_per_tick " cb_ms=1\n"
#define STAGE(number, start, end, ms, last)                                                                            \
    "ds4: stage-counter cb=1 stage=" #number " valid=1 start=" #start " end=" #end " ms=" #ms                          \
    " qwen_dispatches=1 first=norm last=" last

TEST(ticks_stay_exact_after_days_of_uptime) {
    write_file("t.log", HEADER("41.666666666666664") STAGE(0, 24000000000000, 24000000000024, 0.001, "proj\n")
                            STAGE(1, 0, 0, 0, "proj"));
    run("tsdb import t.log");
    assert_rows("SELECT start_ns, duration_ns FROM stages WHERE stage = 0", "1000000000000000|1000");
}

TEST(a_receipt_cut_inside_its_last_name_is_damage) {
    write_file("t.log", HEADER("1") STAGE(0, 0, 1000, 0.001, "proj\n") STAGE(1, 0, 1000, 0.001, "pr"));
    assert_fails("tsdb import t.log", 1, "line 3: command buffer 1 has last=pr");
}

TEST(the_report_says_what_groups_are) {
    run("tsdb import \"$CASES/metal/overlap.log\"");
    assert_has(run("tsdb report"), "encoder spans, not single kernels");
}
