/* The table of formats, and that nothing past the readers knows one by its name. */
#include <sqlite3.h>

#include "import/capture.h"
#include "layer/stacks.h"
#include "session/writing/writer.h"
#include "support.h"

static const char *const format_names[] = {FORMATS(AS_NAME)};

LOOP_TEST(every_format_has_a_page_tests_cases_and_a_choice, COUNT_OF(format_names)) {
    const char *name = format_names[i];
    run(format("cd \"$SOURCE\" && test -s docs/%s.md && test -s tests/cases/%s/expected.json", name, name));
    run(format("cd \"$SOURCE\" && grep -q TEST tests/test_%s.c && grep -q docs/%s.md README.md", name, name));
    assert_has(run("tsdb __complete import --format ''"), format("%s\n", name));
}

TEST(a_layer_of_an_unknown_format_gets_the_same_reports_pages_and_exports) {
    import_samples();
    run("tsdb import \"$SAMPLES/fused/fused-1.json.gz\" \"$CASES/xctrace/flat-backtrace.xml\" \"$CASES/etw/xperf.csv\"");
    rows("UPDATE layers SET format = 'nsys'");
    run("tsdb import --db named.db \"$SAMPLES\"/simulated-* \"$SAMPLES/xctrace\" \"$SAMPLES/fused/fused-1.json.gz\""
        " \"$CASES/xctrace/flat-backtrace.xml\" \"$CASES/etw/xperf.csv\"");
    const char *without_label =
        "sed -E 's/(\"format\":|\\[\\[)\"(chrome|xctrace|metal|etw|stalls|nsys)\",(null|\"run)/LABEL/g'";
    const char *relabelled = all_output("session.db"), *named = all_output("named.db");
    write_file("relabelled", relabelled);
    write_file("named", named);
    run(format("%s relabelled > a; %s named | cmp - a", without_label, without_label));
    assert_has(relabelled, "\"format\":\"nsys\"");
}

TEST(lines_before_the_one_that_picks_the_reader_are_not_lost) {
    const char *chatter = "awk 'BEGIN { for (n = 0; n < 30000; n++) print \"CSwitch, \" n \", other\" }'";
    run(format("(%s; echo 'SampledProfile, 1, a (1), 7, 0x1, 0, a!main, a!f, 1, Unbatched') > t.csv", chatter));
    run("cat t.csv | tsdb import --name guessed - && tsdb import --name told --format etw t.csv");
    assert_rows("SELECT count, message GLOB '*line 1:*' FROM import_notes", "30000|1\n30000|1");
    run(format(
        "(echo 'Rate-limit: suppressed 5 backtraces on shard 0'; %s; cat \"$CASES/stalls/modules.log\") | tsdb import -",
        chatter));
    assert_rows("SELECT suppressed, (SELECT min(line) FROM stall_reports) FROM stall_summary", "17|30002");
}

/* Formats that exist only here, to try what the table offers. Each reader notes what it was given. */
static bool read_first_bytes(Reading *reading) {
    layer_note(reading->layer, NOTE_OTHER_EVENT, text_before(input_peek(reading->input, 4), 4));
    return true;
}

static bool read_first_name(Reading *reading) {
    sqlite3_stmt *select;
    ck_assert_int_ne(sqlite3_exec(reading->database, "SELECT * FROM trap", NULL, NULL, NULL), SQLITE_OK);
    ck_assert_int_ne(sqlite3_exec(reading->database, "DELETE FROM names", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_prepare_v2(reading->database, "SELECT name FROM names", -1, &select, NULL);
    ck_assert_int_eq(sqlite3_step(select), SQLITE_ROW);
    layer_note(reading->layer, NOTE_OTHER_EVENT, text_of((const char *)sqlite3_column_text(select, 0)));
    return sqlite3_finalize(select) == SQLITE_OK;
}

static Certainty opens_like_utf16(Input *input) {
    return text_starts(input_peek(input, 3), "\xff\xfe!") ? SURELY : SURELY_NOT;
}

static Certainty has_semicolon(Input *input) {
    return text_contains(input_peek(input, 100), ";") ? PERHAPS : SURELY_NOT;
}

static Certainty has_names(sqlite3 *database) {
    return sqlite3_exec(database, "SELECT * FROM names", NULL, NULL, NULL) == SQLITE_OK ? SURELY : SURELY_NOT;
}

static const Format *const made_up[] = {
    &(const Format){.name = "weak", .recognizes = has_semicolon, .read = read_first_bytes},
    &(const Format){.name = "bytes", .medium = READS_BYTES, .recognizes = opens_like_utf16, .read = read_first_bytes},
    &(const Format){
        .name = "database", .medium = READS_DATABASE, .recognizes_database = has_names, .read = read_first_name},
    &chrome_format,
    &stalls_format,
    NULL,
};

#define NAMES "sqlite3 x \"CREATE TABLE names AS SELECT 'first' name; CREATE VIEW trap AS SELECT 1\""

static const struct {
    const char *make, *format, *given;
} arrivals[] = {
    {"printf '\\377\\376!a' > x", "bytes", "\xff\xfe!a"},
    {"echo 'a;b 1' > x", "weak", "a;b "},
    {"echo '[{\"ph\":\"i\",\"ts\":1,\"name\":\";\"}]' > x", "chrome", ""},
    {"printf 'a;b 1\\nReactor stalled for 9 ms on shard 0. Backtrace: 0xa\\n' > x", "stalls", ""},
    {NAMES, "database", "first"},
    {NAMES " && gzip x && mv x.gz x", "database", "first"},
    {"sqlite3 x 'CREATE TABLE other (x)'", NULL, "this SQLite database"},
    {"printf 'PK\\3\\4a;b' > x", NULL, "zip archive"},
};

LOOP_TEST(a_format_gets_the_medium_it_asks_for_if_none_is_surer, COUNT_OF(arrivals)) {
    const char *before = run(format("%s; cksum *", arrivals[i].make));
    Error error = {0};
    Layer *layer = read_capture_as(made_up, "x", &DEFAULT_READ_OPTIONS, &error);
    ck_assert_pstr_eq(layer ? layer->format : NULL, arrivals[i].format);
    assert_has(layer ? layer->notes.kinds[NOTE_OTHER_EVENT].detail : error.message, arrivals[i].given);
    ck_assert_str_eq(run("cksum *"), before);
    layer_free(layer);
}

static bool read_heap_profile(Reading *reading) {
    Layer *layer = reading->layer;
    Index track = layer_track(layer, (Track){.kind = TRACK_THREAD});
    Index frame = layer_frame(layer, (Frame){.symbol = layer_string(layer, TEXT("grow"))}),
          stack = layer_stack(layer, &frame, 1);
    PUSH(layer->samples, (Sample){.time = NO_NUMBER, .amount = 3, .track = track, .stack = stack, .processor = -1});
    layer_weigh(layer, layer_metric(layer, TEXT("objects"), TEXT("count")), track, stack, 3);
    layer->default_metric = layer_metric(layer, TEXT("space"), TEXT("bytes"));
    layer_weigh(layer, layer->default_metric, track, stack, 9007199254740993);
    layer_weigh(layer, layer->default_metric, track, stack, -2);
    layer_metric(layer, TEXT("unused"), TEXT("ns"));
    return true;
}

TEST(samples_may_have_no_time_and_any_number_of_weights) {
    const Format *const heap[] = {&(const Format){.name = "heap", .read = read_heap_profile}, NULL};
    ReadOptions options = DEFAULT_READ_OPTIONS;
    options.format = "heap";
    Error error = {0};
    Session session;
    int64_t id;
    write_file("x", "text");
    Layer *layer = read_capture_as(heap, "x", &options, &error);
    ck_assert(layer && session_of_layer(&session, layer, &id, &error));
    ck_assert_int_eq(sqlite3_exec(session.db, "VACUUM INTO 'session.db'", NULL, NULL, NULL), SQLITE_OK);
    session_close(&session);
    layer_free(layer);
    assert_rows("SELECT metric, unit, total, is_default FROM metrics",
                "objects|count|3|0\nspace|bytes|9007199254740991|1\nunused|ns|0|0");
    assert_rows("SELECT times, samples, stacks FROM layer_contents", "0|1|1");
    assert_has(run("tsdb check && tsdb report --format html >page && tsdb report && tsdb export layer --format folded"),
               "grow 9007199254740991\n");
    assert_fails("tsdb export layer --format chrome", 1, "no times");
}
