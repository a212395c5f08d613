#include "support.h"

#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

static VECTOR(char *) kept;

const char *keep(Buffer *buffer) {
    PUSH(kept, copy_text(buffer_text(buffer)));
    buffer_free(buffer);
    return LAST(kept);
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text = sqlite3_vmprintf(pattern, arguments);
    va_end(arguments);
    PUSH(kept, text);
    return text;
}

const char *read_file(const char *path) {
    enum { BLOCK = 4096 };
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    Buffer text = {0};
    for (size_t length = BLOCK; length == BLOCK; text.length += length)
        length = fread(buffer_reserve(&text, BLOCK), 1, BLOCK, file);
    fclose(file);
    return keep(&text);
}

void write_bytes(const char *path, Text bytes) {
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length && fclose(file) == 0,
                  "cannot write %s", path);
}

void write_file(const char *path, const char *text) {
    write_bytes(path, text_of(text));
}

void write_json(const char *path, const char *text) {
    Buffer json = {0};
    for (; *text; text++)
        buffer_add_byte(&json, (char)(*text == '\'' ? '"' : *text));
    write_file(path, keep(&json));
}

Outcome shell(const char *command) {
    int status = system(format("exec </dev/null >.out 2>.err; %s", command));
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out"), read_file(".err")};
    ck_assert_msg(!strstr(outcome.err, "Sanitizer") && !strstr(outcome.err, "runtime error"), "%.300s: %.3000s",
                  command, outcome.err);
    return outcome;
}

const char *run(const char *command) {
    Outcome outcome = shell(command);
    ck_assert_msg(outcome.status == 0, "%.500s: exit %d: %.1000s %.1000s", command, outcome.status, outcome.err,
                  outcome.out);
    return outcome.out;
}

void assert_fails(const char *command, int status, const char *in_message) {
    Outcome outcome = shell(command);
    ck_assert_msg(outcome.status == status && strstr(outcome.err, in_message),
                  "%.500s: want exit %d and \"%s\", got %d: %.1000s", command, status, in_message, outcome.status,
                  outcome.err);
}

static int add_row(void *out, int count, char **values, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%s", values[i] ? values[i] : "", i + 1 < count ? "|" : "\n");
    return 0;
}

const char *rows_of(const char *path, const char *sql) {
    sqlite3 *db;
    Buffer out = {0};
    bool ok = sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
              sqlite3_exec(db, sql, add_row, &out, NULL) == SQLITE_OK;
    ck_assert_msg(ok, "%.1000s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
    out.length -= out.length > 0;
    return keep(&out);
}

int work_of(const char *path, const char *sql) {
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

const char *rows(const char *sql) {
    return rows_of("session.db", sql);
}

void assert_has(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "no \"%s\" in: %.3000s", part, text);
}

void assert_lacks(const char *text, const char *part) {
    ck_assert_msg(!strstr(text, part), "\"%s\" in: %.3000s", part, text);
}

const char *import_events(const char *events) {
    write_json("t.json", format("[%s", events));
    return run("tsdb import --replace t.json 2>&1");
}

void import_samples(void) {
    run("tsdb import \"$SAMPLES\"/simulated-* \"$SAMPLES/xctrace\"");
}

int random_below(uint64_t *state, int bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)bound);
}

void unpack_fixture(int version) {
    run(format("gzip -dc \"$SOURCE/tests/fixtures/format-%d.db.gz\" > session.db", version));
}

void unpack_database(const char *sample, const char *sql) {
    run(format("gzip -dc \"$SAMPLES/databases/%s\" > capture.db", sample));
    rows_of("capture.db", sql);
}

static const char *pick_one(const char *select, uint64_t *state) {
    return rows_of("capture.db", format("%s LIMIT 1 OFFSET %d %% (SELECT count(*) FROM (%s))", select,
                                        random_below(state, 1000), select));
}

void assert_damage_is_survived(uint64_t seed) {
    static const char *const values[] = {"NULL", "'text'",  "-1",       "9223372036854775807", "-9223372036854775808",
                                         "1.5",  "x'00ff'", "987654321"};
    for (int n = 0; n < 3; n++) {
        const char *table = pick_one(
            "SELECT name FROM sqlite_master WHERE name NOT GLOB '*[Ss]tring*' AND name NOT GLOB '*metadata*'", &seed);
        const char *column = pick_one(format("SELECT name FROM pragma_table_info('%s') WHERE NOT pk", table), &seed);
        const char *value = values[random_below(&seed, COUNT_OF(values))];
        rows_of("capture.db", format("UPDATE %s SET %s = %s WHERE rowid = %s", table, column, value,
                                     pick_one(format("SELECT rowid FROM %s", table), &seed)));
    }
    Outcome strict = shell("cp capture.db before && tsdb import capture.db");
    if (strict.status != 0) {
        ck_assert_int_eq(strict.status, 1);
        assert_has(strict.err, "row ");
        run("test ! -e session.db");
    }
    run("tsdb import --salvage capture.db && tsdb check && tsdb report --all && cmp capture.db before");
}

const char *as_nobody(const char *words) {
    return format("chmod a+rx . .. && cp -f \"$(command -v tsdb)\" . && %s ./tsdb %s",
                  geteuid() == 0 ? "setpriv --reuid 65534" : "", words);
}

const char *all_output(const char *db) {
    return run(
        format("export TSDB_DB=%s; tsdb report --format json && tsdb report --format html || exit;"
               " for layer in $(tsdb __complete export ''); do for format in chrome folded 'folded --weight cpu'; do"
               " tsdb export $layer --format $format 2>&1; done; tsdb stalls --layer $layer 2>&1;"
               " tsdb compare $layer $layer --format html || exit; done",
               db));
}

const char *pick(const char *command, const char *keys, const char *condition) {
    Buffer columns = {0};
    for (Text rest = text_of(keys); rest.length;) {
        Text key = text_take_word(&rest);
        buffer_separate(&columns, ", ");
        buffer_printf(&columns, "json_extract(value, '$.%.*s') AS %.*s", QUOTED(key), QUOTED(key));
    }
    return rows(format("SELECT * FROM (SELECT %s FROM json_each('%q')) WHERE %s", keep(&columns),
                       shell(format("tsdb %s --format json", command)).out, condition));
}
