/* Layers that an older reader took: refreshing them, and never counting the difference as a change. */
#include "support.h"

/* An older reader missed the JavaScript profile, which this one has a rule for. */
#define AS_OLDER(which)                                                                                                \
    "UPDATE layers SET reader_version = 1, reader_rules = NULL WHERE " which ";"                                       \
    "DELETE FROM sample_weights WHERE layer_id IN (SELECT id FROM layers WHERE " which ")"

static void write_trace(const char *path, int op_length, int sample_length) {
    write_json(
        path,
        format("[{'ph':'X','cat':'cpu_op','name':'work','pid':1,'tid':1,'ts':0,'dur':%d},"
               "{'ph':'P','name':'Profile','id':1,'pid':1,'tid':1,'ts':0,'args':{'data':{'startTime':0}}},"
               "{'ph':'P','name':'ProfileChunk','id':1,'pid':1,'tid':1,'ts':1,'args':{'data':{'cpuProfile':{'nodes':["
               "{'id':1,'callFrame':{'functionName':'f'}}],'samples':[1,1]},'timeDeltas':[0,%d]}}}]",
               op_length, sample_length));
}

static void import_run(const char *name, int op_length, int sample_length) {
    run(format("mkdir %s", name));
    for (int repeat = 0; repeat < 3; repeat++)
        write_trace(format("%s/%s%d.json", name, name, repeat), op_length + repeat, sample_length + repeat);
    run(format("tsdb import --run %s --tag k=v %s", name, name));
}

TEST(a_difference_between_versions_is_no_change_and_no_pass) {
    import_run("old", 9000, 1000);
    import_run("new", 9000, 1000);
    assert_has(run("tsdb compare old new --fail-above 5"), "Passed");
    rows(AS_OLDER("run = 'old'"));
    const char *said = run("tsdb compare old new --fail-above 5 --format markdown");
    assert_has(said, "Inconclusive: an older version of tsdb");
    assert_has(said, "JavaScript profiles");
    assert_lacks(run("tsdb compare old new --format csv"), "symbol");
    assert_fails("tsdb compare new old --fail-above 5 --fail-inconclusive --kind symbol", 4, "older version");
}

TEST(what_both_versions_read_alike_can_still_fail) {
    import_run("old", 9000, 1000);
    import_run("new", 18000, 1000);
    rows(AS_OLDER("run = 'old'"));
    assert_fails("tsdb compare old new --fail-above 5", 3, "work");
}

TEST(a_trend_sees_changes_only_among_runs_of_one_version) {
    for (int night = 0; night < 10; night++)
        import_run(format("n%d", night), 90000 + night, (night < 7 ? 1000 : 2000) + night);
    rows(AS_OLDER("run < 'n4'"));
    assert_has(run("tsdb trend n0 n1 n2 n3 n4 n5 n6 --fail-above 5"), "Inconclusive where the versions meet");
    assert_fails("tsdb trend n0 n1 n2 n3 n4 n5 n6 --fail-above 5 --fail-inconclusive --format json", 4,
                 "older version");
    Outcome whole = shell("tsdb trend --fail-above 5");
    assert_has(whole.err, "tripped by the change at n7");
    assert_lacks(whole.out, "At n4");
}

static const char *const refreshers[] = {"tsdb import --run old old", "tsdb import --run old --replace old",
                                         "tsdb upgrade", "tsdb import --db a.db --run old old && tsdb merge a.db",
                                         "tsdb import --run old --summary old"};

LOOP_TEST(the_same_capture_refreshes_a_stale_layer_in_place, COUNT_OF(refreshers) * 2) {
    import_run("old", 9000, 1000);
    if (i % 2)
        run("tsdb merge --db new.db --summary session.db && mv new.db session.db");
    const char *facts =
        "SELECT id, name, run, repeat, history_place FROM layers; SELECT * FROM tags; SELECT * FROM metrics";
    const char *before = rows(facts);
    rows(AS_OLDER("true"));
    assert_rows("SELECT count(*) FROM stale_layers", "3");
    run(format("%s && tsdb check", refreshers[i / 2]));
    assert_rows(facts, before);
    assert_rows("SELECT count(*) FROM stale_layers; SELECT max(is_summary) FROM layers",
                i % 2 && (i / 2 == 2 || i / 2 == 4) ? "0\n1" : "0\n0");
}

TEST(upgrade_lists_the_layers_that_it_cannot_refresh) {
    import_run("old", 9000, 1000);
    run("tsdb import - < old/old0.json && rm old/old0.json && echo >> old/old1.json");
    rows(AS_OLDER("true") "; ALTER TABLE intervals ADD mine; UPDATE intervals SET mine = 1 WHERE layer_id = 3");
    const char *said = run("tsdb upgrade 2>&1 && tsdb import --run old old/old2.json 2>&1");
    assert_has(said, "old0.json is gone");
    assert_has(said, "old1.json has other content now");
    assert_has(said, "old2 stays as an older tsdb read it: it was edited by hand");
    assert_has(said, "stdin stays as an older tsdb read it: it came from standard input");
    assert_has(said, "--replace refreshes it");
    assert_rows("SELECT count(*) FROM stale_layers; SELECT sum(mine) FROM intervals", "4\n1");
}

TEST(upgrade_refreshes_with_the_options_of_the_first_import) {
    run("cp -r \"$SAMPLES/xctrace\" . && tsdb import xctrace && tsdb import --rank 3 --communication gemm \"$SAMPLES/simulated-cuda.json.gz\"");
    const char *facts =
        "SELECT name, rank, target_pid, recording, import_options FROM layers; SELECT * FROM gpu_summary; SELECT * FROM costs";
    const char *before = rows(facts);
    rows("UPDATE layers SET reader_version = 1");
    assert_has(run("tsdb upgrade"), "Refreshed simulated-cuda");
    assert_rows("SELECT count(*) FROM stale_layers", "0");
    ck_assert(strcmp(rows(facts), before) == 0);
}

TEST(the_migration_tells_the_releases_apart) {
    unpack_fixture(1);
    run("tsdb rename fused-1 cuda");
    assert_rows("SELECT DISTINCT reader_version FROM layers; SELECT count(*) FROM stale_layers WHERE layer = 'cuda'",
                "1\n1");
    unpack_fixture(2);
    rows("UPDATE layers SET source_path = '/captures/' || source"); /* The fixture was saved without its paths. */
    run("tsdb rename simulated-cuda cuda");
    assert_rows("SELECT DISTINCT reader_version FROM layers", "2");
}
