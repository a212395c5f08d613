/* Most tests are a tiny capture, a command line and the rows that must come of it.
 * Each runs in a process and an empty folder of its own, with the built tsdb on its PATH,
 * $SOURCE naming the checkout, $SAMPLES its sample traces and $CASES its tests/cases. */
#ifndef TSDB_TESTS_SUPPORT_H
#define TSDB_TESTS_SUPPORT_H

#include <check.h>
#include <stdlib.h>

#include "base/buffer.h"

void register_test(const char *file, const TTest *test, int loops);

/* A test that runs `loops` times, with `i` counting from 0. */
#define LOOP_TEST(name, loops)                                                                                         \
    static void name##_body(int i);                                                                                    \
    START_TEST(name) {                                                                                                 \
        name##_body(_i);                                                                                               \
    }                                                                                                                  \
    END_TEST                                                                                                           \
    __attribute__((constructor)) static void name##_register(void) {                                                   \
        register_test(__FILE__, name, (int)(loops));                                                                   \
    }                                                                                                                  \
    static void name##_body(__attribute__((unused)) int i)
#define TEST(name) LOOP_TEST(name, 1)

/* Every string that these return lasts until the test ends. */
/* As SQLite's printf, which adds %q and %Q for SQL. */
const char *format(const char *pattern, ...);
const char *keep(Buffer *buffer);
const char *read_file(const char *path);
void write_bytes(const char *path, Text bytes);
void write_file(const char *path, const char *text);
/* Turns each ' into ", which spares tests their backslashes. */
void write_json(const char *path, const char *text);

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a shell command. A sanitizer's report fails the test. */
Outcome shell(const char *command);
/* The command must succeed. Returns its standard output. */
const char *run(const char *command);
void assert_fails(const char *command, int status, const char *in_message);

/* Asks session.db through plain SQLite, and answers as the sqlite3 shell would: "a|b\nc|d". */
const char *rows(const char *sql);
const char *rows_of(const char *path, const char *sql);
/* The steps that SQLite's virtual machine takes to answer, which unlike time do not vary. */
int work_of(const char *path, const char *sql);

/* The values of `keys`, such as "name verdict", in the JSON rows that meet `condition`, which may use those keys. */
const char *pick(const char *command, const char *keys, const char *condition);

#define assert_rows(sql, expected) ck_assert_str_eq(rows(sql), expected)
void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

/* Imports a bare array of Chrome events, written with ', as the layer "t". Returns what the import said. */
const char *import_events(const char *events);
/* Imports one layer of each format. */
void import_samples(void);
/* Every report, page, export and comparison of the session's layers. */
const char *all_output(const char *db);
/* Makes session.db the one that the release of this format version wrote. */
void unpack_fixture(int version);
/* Makes `capture.db` that file of sample-traces/databases, and runs `sql` on it. */
void unpack_database(const char *sample, const char *sql);
/* Puts a wrong value into a random cell of capture.db. The import must say what is wrong and store nothing, or store
 * a sound layer; with --salvage it must do the latter. */
void assert_damage_is_survived(uint64_t seed);

/* The command that runs tsdb as someone who must heed permissions, which root need not. */
const char *as_nobody(const char *words);

/* Seeded, so that a failure can be repeated. From 0 up to, but not including, `bound`. */
int random_below(uint64_t *state, int bound);

/* An event, and the three that make up a launch with its op. */
#define SPAN(category, name, tid, ts, dur, args)                                                                       \
    "{'ph':'X','cat':'" category "','name':'" name "','pid':1,'tid':" #tid ",'ts':" #ts ",'dur':" #dur                 \
    ",'args':{" args "}},"
#define OP(name, ts, dur) SPAN("cpu_op", name, 1, ts, dur, "")
#define CALL(ts, id) SPAN("cuda_runtime", "cudaLaunchKernel", 1, ts, 1, "'correlation':" #id)
#define KERNEL(name, ts, dur, id) SPAN("kernel", name, 7, ts, dur, "'device':0,'stream':7,'correlation':" #id)

#endif
