/* What holds for every view. This suite also runs against the oldest SQLite that the views promise to work in. */
#include <sqlite3.h>
#include <stdio.h>

#include "support.h"

/* A scan takes one more step when another layer's row follows in the index than when nothing does. */
enum { STEPS_PAST_THE_LAYER = 8 };

static const char *const layers[] = {"cuda", "gpu-intervals", "metal", "etw", "stalls"};

/* Steps of SQLite's virtual machine, which unlike time do not vary. */
static int work_of(const char *path, const char *sql) {
    sqlite3 *db;
    sqlite3_stmt *statement = NULL;
    sqlite3_open(path, &db);
    ck_assert_msg(sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK, "%s: %s", sql, sqlite3_errmsg(db));
    while (sqlite3_step(statement) == SQLITE_ROW)
        continue;
    int steps = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0);
    ck_assert_msg(sqlite3_finalize(statement) == SQLITE_OK, "%s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
    return steps;
}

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
