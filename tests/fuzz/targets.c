#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/json.h"
#include "fuzz/shapes.h"
#include "import/capture.h"
#include "import/chrome/reader.h"
#include "import/chrome/repair.h"
#include "import/xctrace/toc.h"
#include "session/sql/query.h"
#include "session/upkeep/check.h"
#include "session/writing/writer.h"

void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "fuzz: %s\n", what);
    abort();
}

static bool is_json(Text text) {
    yajl_handle parser = json_parser(NULL, NULL);
    bool ok = yajl_parse(parser, (const unsigned char *)text.bytes, text.length) == yajl_status_ok &&
              yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return ok;
}

static void fuzz_repair(Text input) {
    Buffer out = {0};
    Repair repair = repair_element(input, &out);
    require(repair.length <= input.length, "the repair read past its input");
    if (text_starts(input, "{") && is_json(input) && repair.status != REPAIR_TOO_DEEP) {
        require(repair.status == REPAIR_WHOLE, "valid JSON was not read whole");
        require(!repair.backslashes && !repair.control_bytes && !repair.non_finite, "valid JSON was repaired");
        require(is_json(buffer_text(&out)), "valid JSON became invalid");
    }
    buffer_free(&out);
}

static void store_and_check(Layer *layer) {
    Session session;
    Error error = {0};
    Table problems = {0};
    int64_t id, invalid = 0;
    bool ok =
        session_of_layer(&session, layer, &id, &error) && session_check(&session, &problems, &error) &&
        session_integer(
            &session,
            "SELECT count(*) FROM (SELECT args FROM interval_details UNION ALL SELECT args FROM launch_details UNION ALL"
            " SELECT args FROM point_details UNION ALL SELECT metadata FROM layers) WHERE NOT json_valid(args)",
            NO_CELLS, &invalid, &error);
    require(ok, error.message);
    require(!invalid, "stored JSON is not valid");
    require(!table_row_count(&problems), "tsdb check finds a problem");
    table_free(&problems);
    session_close(&session);
}

static bool have_same_counts(const Layer *a, const Layer *b) {
    return a->intervals.count == b->intervals.count && a->launches.count == b->launches.count &&
           a->samples.count == b->samples.count && a->stages.count == b->stages.count &&
           a->stall_reports.count == b->stall_reports.count;
}

static void fuzz_reader(const char *format, const char *path, uint64_t dice) {
    ReadOptions options = DEFAULT_READ_OPTIONS;
    options.format = format;
    Error error = {0};
    size_t usual_chunk_bytes = chrome_chunk_bytes;
    Layer *strict = read_capture(path, &options, &error);
    require(strict || (error.kind && error.message[0]), "a refusal has no message");
    options.salvage = true;
    chrome_chunk_bytes = 16 + dice % 500;
    Layer *salvaged = read_capture(path, &options, &error);
    chrome_chunk_bytes = usual_chunk_bytes;
    require(!strict || (salvaged && have_same_counts(strict, salvaged)),
            "--salvage or the chunk size changed a sound capture");
    if (salvaged && getenv("FUZZ_STORE_ALL")) /* SQLite takes a hundred times as long as the reader. */
        store_and_check(salvaged);
    layer_free(strict);
    layer_free(salvaged);
}

void fuzz_one(const char *target, Text input) {
    uint64_t dice = XXH3_64bits(input.bytes, input.length);
    if (strcmp(target, "shapes") == 0) {
        fuzz_shapes(input, dice);
        return;
    }
    if (strcmp(target, "repair") == 0) {
        fuzz_repair(input);
        return;
    }
    /* One file with no name serves for every input. */
    static FILE *file;
    char path[32];
    file = file ? file : tmpfile();
    require(file && pwrite(fileno(file), input.bytes, input.length, 0) == (ssize_t)input.length &&
                ftruncate(fileno(file), (off_t)input.length) == 0,
            "cannot write the input");
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    Error error;
    if (strcmp(target, "toc") == 0)
        toc_free(toc_read(path, &error));
    else
        fuzz_reader(strcmp(target, "detect") == 0 ? NULL : target, path, dice);
}
