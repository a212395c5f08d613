/* What ordinary sequences of commands must keep: the order of runs, tags, repeats and users' own additions. */
#include "support.h"

#define HISTORY "SELECT group_concat(run, ' ') FROM (SELECT run FROM layers GROUP BY run ORDER BY min(history_place))"
#define REPEATS "SELECT group_concat(repeat || ':' || source, ' ') FROM (SELECT * FROM layers ORDER BY repeat, rank)"

/* `rank` is negative for none. */
static void write_trace(const char *path, int rank, int length) {
    run(format("mkdir -p \"$(dirname %s)\"", path));
    write_json(path,
               format("{%s'traceEvents':[{'ph':'X','cat':'cpu_op','name':'work','pid':1,'tid':1,'ts':0,'dur':%d}]}",
                      rank < 0 ? "" : format("'distributedInfo':{'rank':%d},", rank), length));
}

static void write_nights(int last, int noise) {
    for (int night = 1; night <= last; night++)
        for (int repeat = 1; repeat <= 2; repeat++)
            write_trace(format("nightly/night-%d/%d.json", night, repeat), -1,
                        (night < 5 ? 10000 : 13000) + 7 * night + 20 * repeat + noise);
}

TEST(replacing_early_runs_keeps_their_place) {
    write_nights(8, 0);
    run("tsdb import --run-by-folder nightly");
    assert_fails("tsdb trend --fail-above 5", 3, "at night-5");
    write_nights(3, 1);
    assert_has(run("tsdb import --run-by-folder --replace nightly && tsdb rename run:night-2 second"),
               "Replaced night-1/1");
    assert_fails("tsdb trend --fail-above 5", 3, "at night-5");
    assert_has(run("tsdb trend"), "from night-1 to night-8");
}

TEST(merging_keeps_the_order_of_runs_that_lack_their_first_repeat) {
    write_nights(8, 0);
    run("tsdb import --db a.db --run-by-folder nightly && tsdb remove --db a.db night-1/1 night-2/1 night-3/1");
    run("tsdb import --run night-6 nightly/night-6 && tsdb merge a.db");
    assert_rows(HISTORY, "night-1 night-2 night-3 night-4 night-5 night-6 night-7 night-8");
    assert_fails("tsdb trend --fail-above 5", 3, "at night-5");
}

TEST(a_night_that_arrives_late_takes_its_place_but_a_commit_goes_last) {
    write_nights(3, 0);
    write_trace("commits/f00d/t.json", -1, 5);
    run("mv nightly/night-2 . && tsdb import --run-by-folder nightly && mv night-2 nightly && tsdb import --run-by-folder nightly commits");
    write_trace("commits/0abc/t.json", -1, 6);
    run("tsdb import --run-by-folder commits");
    assert_rows(HISTORY, "night-1 night-2 night-3 f00d 0abc");
}

TEST(replacing_keeps_tags_and_users_columns) {
    write_trace("t.json", -1, 5);
    run("tsdb import --run r --tag commit=a --tag host=x t.json");
    rows("ALTER TABLE layers ADD mine; UPDATE layers SET mine = 'kept'");
    write_trace("t.json", -1, 6);
    run("tsdb import --run r --replace --tag commit=b t.json && tsdb check");
    assert_rows("SELECT id, mine, end_ns FROM layers; SELECT key, value FROM tags", "1|kept|6000\ncommit|b\nhost|x");
    write_trace("t.json", -1, 7);
    assert_has(run("tsdb import --db a.db --run r t.json && tsdb merge --replace a.db && tsdb check"), "t replaced t");
    assert_rows("SELECT id, mine, end_ns FROM layers; SELECT count(*) FROM tags", "1|kept|7000\n2");
}

TEST(merging_adds_the_tags_and_columns_of_a_layer_that_is_there) {
    write_trace("t.json", -1, 5);
    run("tsdb import --tag host=x t.json && tsdb import --db a.db --tag commit=a t.json");
    rows("ALTER TABLE layers ADD mine");
    rows_of("a.db", "ALTER TABLE layers ADD mine; UPDATE layers SET mine = 'theirs'");
    run("tsdb merge a.db");
    assert_rows("SELECT name, mine FROM layers; SELECT key FROM tags ORDER BY id", "t|theirs\nhost\ncommit");
}

static const char *const summary_then_full[] = {
    "tsdb import --run r --tag k=v --summary j && tsdb import --run r j",
    "tsdb import --db a.db --run r --tag k=v j && tsdb merge --summary a.db && tsdb merge a.db",
    "tsdb import --run r --tag k=v j && tsdb import --run r --summary j",
};

LOOP_TEST(a_capture_is_one_layer_whether_it_came_as_a_summary_or_in_full, COUNT_OF(summary_then_full)) {
    write_trace("j/r0.json", 0, 5);
    write_trace("j/r1.json", 1, 6);
    run(format("%s && tsdb check && tsdb compare r r", summary_then_full[i]));
    assert_rows(
        "SELECT name, repeat, is_summary FROM layers; SELECT count(*) FROM intervals; SELECT count(*) FROM tags; SELECT count(*) FROM kept_rows",
        "r0|1|0\nr1|1|0\n2\n2\n0");
}

static const char *const links[] = {
    "ln -s night-3 nightly/latest", "ln -s \"$PWD/nightly/night-3/\" nightly/latest",
    "mv nightly/night-3 elsewhere && ln -s ../elsewhere nightly/night-3 && ln -s night-3 nightly/latest"};

LOOP_TEST(the_real_folder_wins_over_a_link_to_it, COUNT_OF(links)) {
    write_nights(3, 0);
    run(format("%s && tsdb import --run-by-folder nightly", links[i]));
    assert_rows(HISTORY, "night-1 night-2 night-3");
}

TEST(a_link_that_has_moved_does_not_mix_two_builds) {
    write_nights(2, 0);
    run("mkdir runs && ln -s ../nightly/night-1 runs/latest && tsdb import --run-by-folder runs && tsdb import --run-by-folder runs");
    assert_fails("ln -sfn ../nightly/night-2 runs/latest && tsdb import --run-by-folder runs", 1, "now leads to");
    assert_rows("SELECT count(*) FROM layers", "2");
}

static const struct {
    const char *files, *repeats;
} layouts[] = {
    {"a/r0 b/r0 b/r1", "1:j/a/r0 2:j/b/r0 2:j/b/r1"},
    {"a/r1 b/r0 b/r1", "1:j/a/r1 2:j/b/r0 2:j/b/r1"},
    {"a/r0 a/r1 b/r2 b/r3", "1:j/a/r0 1:j/a/r1 1:j/b/r2 1:j/b/r3"},
    {"a/1r0 a/2r0 b/1r1 b/2r1", "1:j/a/1r0 1:j/b/1r1 2:j/a/2r0 2:j/b/2r1"},
};
static const char *const arrivals[] = {
    "tsdb import -r --run r j",
    "for f in j/*/*; do tsdb import --run r $f || exit; done",
    "for f in j/*/*; do rm -f a.db; tsdb import --db a.db --run r $f && tsdb merge a.db || exit; done",
    "for f in j/*; do rm -f a.db; tsdb import --db a.db --run r $f && tsdb merge a.db || exit; done",
};

LOOP_TEST(ranks_that_share_a_folder_share_a_repeat, COUNT_OF(layouts) * COUNT_OF(arrivals)) {
    int length = 1;
    for (Text files = text_of(layouts[i % COUNT_OF(layouts)].files); files.length;) {
        Text file = text_take_word(&files);
        write_trace(format("j/%.*s", QUOTED(file)), file.bytes[file.length - 1] - '0', length++);
    }
    run(arrivals[i / COUNT_OF(layouts)]);
    assert_rows(REPEATS, layouts[i % COUNT_OF(layouts)].repeats);
}

TEST(a_folder_that_is_written_again_is_a_repeat_of_its_own) {
    write_trace("j/r0", 0, 1);
    run("tsdb import --run r j");
    write_trace("j/r0", 0, 2);
    write_trace("j/r1", 1, 3);
    run("tsdb import --run r j");
    assert_rows(REPEATS, "1:j/r0 2:j/r0 2:j/r1");
}

TEST(users_triggers_on_views_outlast_an_upgrade) {
    unpack_fixture(2);
    rows(
        "CREATE TABLE log (x); CREATE TRIGGER on_ours INSTEAD OF INSERT ON costs BEGIN INSERT INTO log VALUES (new.name); END;"
        "CREATE VIEW stale_layers AS SELECT 1 AS x;"
        "CREATE TRIGGER on_mine instead\n of INSERT ON stale_layers BEGIN INSERT INTO log VALUES (new.x); END");
    run("tsdb upgrade");
    assert_rows("INSERT INTO costs (name) VALUES ('a'); INSERT INTO stale_layers_user VALUES ('b'); SELECT * FROM log",
                "a\nb");
}

enum { RUNS = 3, REPEATS_EACH = 2, RANKS = 2, COMMANDS = 10 };

static void write_run(int number, int edition) {
    for (int at = 0; at < REPEATS_EACH * RANKS; at++)
        write_trace(format("n/run%d/try%d/r%d.json", number, at / RANKS, at % RANKS), at % RANKS,
                    1000 * edition + 100 * number + at + 1);
}

static const char *import_run(int number, const char *flags) {
    return format("tsdb import -r --run run%d n/run%d %s", number, number, flags);
}

/* As if the first release had read them. */
static void make_older(void) {
    rows("UPDATE layers SET reader_version = 1");
}

static void do_something(uint64_t *seed, int number, int edition) {
    const char *summary = random_below(seed, 2) ? "--summary" : "";
    switch (random_below(seed, 7)) {
    case 0:
        run(import_run(number, summary));
        break;
    case 1:
        write_run(number, edition);
        run(import_run(number, format("--replace %s", summary)));
        break;
    case 2:
        run(format("tsdb merge %s --db new.db session.db && mv new.db session.db", summary));
        break;
    case 3:
        run(format("rm -f a.db && %s && tsdb merge %s a.db", import_run(number, "--db a.db"), summary));
        break;
    case 4:
        run(format("tsdb rename run:run%d other && tsdb rename run:other run%d && tsdb rename %s layer%d", number,
                   number, rows(format("SELECT min(name) FROM layers WHERE run = 'run%d'", number)), edition));
        break;
    case 5:
        make_older();
        run("tsdb upgrade");
        break;
    default:
        make_older();
        run(import_run(number, summary));
    }
}

LOOP_TEST(any_sequence_of_commands_leaves_what_one_clean_import_does, 12) {
    uint64_t seed = (uint64_t)i;
    for (int arrived = 0, command = 1; arrived < RUNS || command <= COMMANDS; command++) {
        if (arrived && (arrived == RUNS || random_below(&seed, 3))) {
            do_something(&seed, random_below(&seed, arrived), command);
            continue;
        }
        write_run(arrived, 0);
        const char *flags = format("--tag commit=c%d %s", arrived, random_below(&seed, 2) ? "--summary" : "");
        run(random_below(&seed, 2)
                ? import_run(arrived, flags)
                : format("rm -f a.db && %s --db a.db && tsdb merge a.db", import_run(arrived, flags)));
        arrived++;
    }
    for (int number = 0; number < RUNS; number++)
        run(import_run(number, format("--db clean.db --tag commit=c%d", number)));
    const char *facts = HISTORY
        "; SELECT run, repeat, rank, source, end_ns, (SELECT group_concat(key || value) FROM tags WHERE layer_id = layers.id)"
        " FROM layers ORDER BY 1, 2, 3";
    assert_rows(facts, rows_of("clean.db", facts));
    run("tsdb check");
}
