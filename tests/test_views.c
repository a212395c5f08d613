/* What holds for every view. This suite also runs against the oldest SQLite that the views promise to work in. */
#include <sqlite3.h>
#include <stdio.h>

#include "support.h"

/* A scan takes one more step when another layer's row follows in the index than when nothing does. */
enum { STEPS_PAST_THE_LAYER = 8 };

static const char *const layers[] = {"cuda", "gpu-intervals", "metal", "etw", "stalls"};

TEST(the_sqlite_under_test_is_the_one_asked_for) {
    const char *wanted = getenv("EXPECTED_SQLITE");
    ck_assert_int_ge(sqlite3_libversion_number(), 3037000);
    ck_assert(text_starts(text_of(sqlite3_libversion()), wanted ? wanted : "3."));
}

TEST(every_view_answers_and_starts_with_its_layer) {
    import_samples();
    run("tsdb import \"$SAMPLES/fused/fused-1.json.gz\" \"$CASES/xctrace/flat-backtrace.xml\"");
    for (Text views = text_of(rows("SELECT name FROM _views WHERE name NOT GLOB '_*'")); views.length;) {
        Text view = text_take_word(&views);
        ck_assert_int_gt(work_of("session.db", format("SELECT * FROM %.*s", QUOTED(view))), 0);
        assert_rows(format("SELECT group_concat(name) FROM pragma_table_info('%.*s') WHERE cid < 2", QUOTED(view)),
                    text_is(view, "layer_diff") ? "base_layer,new_layer" : "layer,layer_id");
    }
}

TEST(a_view_filtered_to_one_layer_ignores_the_size_of_the_others) {
    import_samples();
    run("cp session.db large.db && tsdb import --db large.db --run other \"$SAMPLES\"/simulated-* \"$SAMPLES/xctrace\"");
    run("cd \"$CASES\" && tsdb import --db \"$OLDPWD/session.db\" --run other chrome/no-ids.json etw/window.jsonl metal/overlap.log stalls/modules.log xctrace/sentinels.xml");
    Buffer costly = {0};
    for (Text views = text_of(rows("SELECT name FROM _views WHERE name NOT GLOB '_*'")); views.length;) {
        Text view = text_take_word(&views);
        for (size_t n = 0; n < 2 * COUNT_OF(layers); n++) {
            const char *name = format("'simulated-%s'", layers[n / 2]),
                       *id = rows(format("SELECT id FROM layers WHERE name = %s", name));
            const char *filter = text_is(view, "layer_diff")
                                     ? format("base_layer = %s AND new_layer = 'simulated-cuda'", name)
                                 : n % 2 ? format("layer = %s", name)
                                         : format("layer_id = %s", id);
            const char *sql = format("SELECT * FROM %.*s WHERE %s", QUOTED(view), filter);
            if (work_of("large.db", sql) > work_of("session.db", sql) + STEPS_PAST_THE_LAYER)
                buffer_printf(&costly, "%.*s:%zu ", QUOTED(view), n);
        }
    }
    ck_assert_str_eq(keep(&costly), "");
}

/* With writable_schema, since thousands of ALTER TABLEs would take minutes. */
static void add_every_word_as_a_column(void) {
    const char *words =
        run("cd \"$SOURCE\" && cat schema/*.sql schema/*/*.sql schema/*/*/*.sql | sed 's/--.*//'"
            " | tr -cs 'a-zA-Z0-9_' '\\n' | grep '^[a-z][a-z0-9_]*$' | grep -vx -e true -e false | sort -u"
            " | sed 's/.*/\"&\",/'");
    rows(format("PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = substr(sql, 1, length(sql) - 1) || ("
                " SELECT group_concat(printf(', [%%s] DEFAULT 7', word.value), '') FROM json_each('[%s \"mine\"]') word"
                " WHERE word.value NOT IN (SELECT name FROM pragma_table_xinfo(sqlite_master.name))) || ')'"
                " WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'",
                words));
}

TEST(columns_that_users_add_change_no_view_and_no_output) {
    import_samples();
    run("tsdb import \"$CASES/xctrace/flat-backtrace.xml\" && for rank in 0 1; do"
        " tsdb import --run r --rank $rank \"$SAMPLES/simulated-cuda.json.gz\"; done && cp session.db plain.db");
    add_every_word_as_a_column();
    assert_rows("SELECT duration_ns, leaf FROM layers WHERE id = 1", "7|7");
    for (Text views = text_of(rows("SELECT name FROM _views")); views.length;) {
        Text view = text_take_word(&views);
        const char *select = format("SELECT * FROM %.*s", QUOTED(view));
        ck_assert_msg(strcmp(rows(select), rows_of("plain.db", select)) == 0, "%s differs", select);
    }
    ck_assert(strcmp(all_output("session.db"), all_output("plain.db")) == 0);
    run("tsdb compare r r --per step && tsdb import --replace \"$CASES/etw/xperf.csv\" && tsdb merge plain.db");
    rows(
        "DELETE FROM intervals WHERE id = 1; DELETE FROM samples WHERE id = 1; DELETE FROM stall_reports WHERE id = 1");
    run("tsdb check --repair && tsdb remove run:r");
}

#define HUGE_KERNEL(id)                                                                                                \
    CALL(id, id)                                                                                                       \
    KERNEL("nccl", id, 4000000000000000, id)                                                                           \
    SPAN("gpu_memcpy", "copy", 8, id, 4000000000000000, "'bytes':9000000000000000000,'device':" #id)

TEST(no_sum_overflows) {
    import_events(OP("ProfilerStep#1", 0, 9) HUGE_KERNEL(1) HUGE_KERNEL(2) HUGE_KERNEL(3) OP("ProfilerStep#2", 9, 4e15)
                      OP("ProfilerStep#3", 10, 4e15) OP("ProfilerStep#4", 11, 4e15));
    run("tsdb import --run r --rank 0 t.json && tsdb import --run r --rank 1 t.json");
    for (Text views = text_of(rows("SELECT name FROM _views")); views.length;) {
        Text view = text_take_word(&views);
        rows(format("SELECT * FROM %.*s", QUOTED(view)));
    }
    assert_rows("SELECT total_us FROM kernel_summary WHERE layer = 't' AND kind = 'kernel'", "1.2e+16");
    run("tsdb check && tsdb report && tsdb report --format html && tsdb compare t r");
}
