#include "import/databases/rocpd.h"

#include <inttypes.h>

#include "import/databases/unread_tables.h"

#define DISPATCHES "rocpd_kernel_dispatch"
#define FIND_DISPATCHES                                                                                                \
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB '" DISPATCHES "*' ORDER BY name"

enum { NEWEST_SCHEMA = 3 };

static void take_version(void *version, DatabaseRow *row) {
    *(int64_t *)version = sqlite3_column_int64(row->statement, 1);
}

bool read_rocpd_version(Reading *reading, const char *table, int64_t *version) {
    char *select = sqlite3_mprintf("SELECT rowid, value FROM \"%w\" WHERE tag = 'schema_version'", table);
    *version = 0;
    bool ok = each_row(reading, table, select, take_version, version);
    sqlite3_free(select);
    return ok &&
           (*version <= NEWEST_SCHEMA ||
            fail(reading->error, "the database has schema version %" PRId64 ", and tsdb knows only those up to %d",
                 *version, NEWEST_SCHEMA));
}

StringId rocpd_copy_name(Layer *layer, StringId name) {
    Text rest = layer_text(layer, name);
    if (!text_take(&rest, "MEMORY_COPY_") || !text_contains(rest, "_TO_"))
        return name;
    char short_name[] = "Memcpy HtoH";
    short_name[strlen("Memcpy ")] = text_starts(rest, "HOST") ? 'H' : 'D';
    short_name[strlen("Memcpy Hto")] = text_ends(rest, "HOST") ? 'H' : 'D';
    return layer_string(layer, text_of(short_name));
}

/* Adds the suffix of each process of rocprofv3. */
static void find_suffixes(sqlite3 *database, Interner *suffixes) {
    sqlite3_stmt *tables = NULL;
    sqlite3_prepare_v2(database, FIND_DISPATCHES, -1, &tables, NULL);
    while (sqlite3_step(tables) == SQLITE_ROW)
        intern(suffixes, text_from(text_of((const char *)sqlite3_column_text(tables, 0)), strlen(DISPATCHES)));
    sqlite3_finalize(tables);
}

static Certainty recognizes(sqlite3 *database) {
    Interner suffixes = {0};
    find_suffixes(database, &suffixes);
    bool is_known = interner_count(&suffixes) || has_table(database, "rocpd_op");
    interner_free(&suffixes);
    return is_known ? SURELY : SURELY_NOT;
}

static bool read_either_kind(Reading *reading) {
    Layer *layer = reading->layer;
    if (!recognizes(reading->database))
        return fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                       "this database has neither rocpd_op nor " DISPATCHES
                       ", so it is not a trace of rocprofv3 or rocmProfileData");
    Activity activity = {.layer = layer};
    Interner suffixes = {0};
    find_suffixes(reading->database, &suffixes);
    bool ok = interner_count(&suffixes) || read_rpd(reading, &activity);
    for (Index i = 0; ok && i < interner_count(&suffixes); i++) {
        char *suffix = copy_text(interner_key(&suffixes, i));
        ok = read_rocprofv3(reading, &activity, suffix, i);
        free(suffix);
    }
    if (!layer->call_correlations.count && !layer->op_external_ids.count)
        notes_add(&layer->notes, NOTE_NO_CALLS, layer->launches.count, (Place){0}, NO_TEXT);
    activity_finish(&activity);
    interner_free(&suffixes);
    return ok;
}

static bool read_rocpd(Reading *reading) {
    return read_and_note_unread_tables(reading, read_either_kind, "rocpd_info_*");
}

const Format rocpd_format = {.name = "rocpd",
                             .traits = "trace",
                             .medium = READS_DATABASE,
                             .recognizes_database = recognizes,
                             .read = read_rocpd};
