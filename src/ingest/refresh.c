#include "ingest/refresh.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/process.h"
#include "import/capture.h"
#include "import/xctrace/toc.h"
#include "ingest/storing.h"
#include "ingest/telling.h"
#include "output/readable.h"
#include "output/sink.h"
#include "session/sql/sql_source.h"
#include "session/upkeep/removal.h"
#include "session/writing/writer.h"

/* The columns of schema/placing/stale.sql. */
enum {
    ID,
    NAME,
    FORMAT,
    SOURCE,
    SOURCE_PATH,
    CONTENT,
    OPTIONS,
    IS_SUMMARY,
    IMPORTED_AT,
    NEEDS_OTHER_EXPORTS,
    RANK,
    PID,
    SALVAGE,
    TOC,
    EXECUTABLE,
    COMMUNICATION,
    STEP_PATTERN,
    COLUMN_COUNT
};

typedef struct {
    const char *db;
    char *texts[COLUMN_COUNT];
    int64_t numbers[COLUMN_COUNT];
    Buffer path;
    Toc *toc;
} Stale;

/* The first release stored paths only as they were typed, most likely here or beside the session. */
static bool find_source(Stale *stale, Error *error) {
    const char *source = stale->texts[SOURCE];
    if (strcmp(source, "-") == 0)
        return fail(error, "it came from standard input");
    if (strcmp(source, UNKEPT_SOURCE) == 0)
        return fail(error, "it was recorded without --keep");
    Buffer beside = {0};
    add_folder_of(&beside, stale->db);
    buffer_printf(&beside, "/%s", source);
    const char *places[] = {stale->texts[SOURCE_PATH], source, buffer_string(&beside)};
    for (size_t i = 0; !stale->path.length && i < COUNT_OF(places); i++)
        if (places[i] && is_regular_file(places[i]))
            add_resolved_path(&stale->path, places[i]);
    buffer_free(&beside);
    return stale->path.length || fail(error, "%s is gone", places[0] ? places[0] : source);
}

static bool find_toc(Stale *stale, Error *error) {
    Buffer folder = {0};
    Listing listing = {0};
    add_folder_of(&folder, buffer_string(&stale->path));
    list_folder(buffer_string(&folder), stale->db, &listing, error);
    for (Index i = 0; !stale->toc && i < listing.tocs.count; i++) {
        Toc *toc = toc_read(listing.tocs.items[i], error);
        if (toc && strcmp(hash_as_text(toc->hash).digits, stale->texts[TOC]) == 0)
            stale->toc = toc;
        else
            toc_free(toc);
    }
    listing_free(&listing);
    buffer_free(&folder);
    return stale->toc || fail(error, "its table of contents is not beside it");
}

/* Another build of the program would give wrong names. */
static bool check_executable(const Stale *stale, Error *error) {
    struct stat status;
    const char *path = stale->texts[EXECUTABLE];
    return !path || (stat(path, &status) == 0 && status.st_ctime <= stale->numbers[IMPORTED_AT]) ||
           fail(error, "its executable %s is gone, or may have changed", path);
}

static Layer *read_again(Stale *stale, Error *error) {
    if (!find_source(stale, error) || (stale->texts[TOC] && !find_toc(stale, error)) || !check_executable(stale, error))
        return NULL;
    ReadOptions options = DEFAULT_READ_OPTIONS;
    options.format = stale->texts[FORMAT];
    options.salvage = stale->numbers[SALVAGE] == 1;
    options.pid = stale->numbers[PID];
    options.toc = stale->toc;
    options.executable = stale->texts[EXECUTABLE];
    options.communication = stale->texts[COMMUNICATION];
    options.step_pattern = stale->texts[STEP_PATTERN];
    options.threads = processor_count();
    Layer *layer = read_capture(buffer_string(&stale->path), &options, error);
    if (!layer)
        error_name_file(error, stale->path.bytes);
    if (!layer || strcmp(hash_as_text(layer->content_hash).digits, stale->texts[CONTENT]) == 0)
        return layer;
    error_set(error, ERROR_FAILED, 0, "%s has other content now", stale->path.bytes);
    layer_free(layer);
    return NULL;
}

static bool store_again(Session *session, Stale *stale, Layer *layer, Error *error) {
    Hash recording = hash_as_text(layer->recording);
    Placement placement = {.rank = stale->numbers[RANK] == NO_NUMBER ? layer->rank : stale->numbers[RANK],
                           .wants_summary = stale->numbers[IS_SUMMARY] == 1,
                           .format = text_of(layer->format),
                           .source = text_of(stale->texts[SOURCE]),
                           .source_path = buffer_text(&stale->path),
                           .content_hash = text_of(stale->texts[CONTENT]),
                           .options = text_of(stale->texts[OPTIONS]),
                           .recording = layer->recording ? text_of(recording.digits) : NO_TEXT,
                           .table_names = layer_text(layer, layer->tables)};
    return session_finish(session,
                          session_begin(session, error) &&
                              session_store_over(session, stale->numbers[ID], layer, &placement, error),
                          error);
}

static void tell_of_refresh(const Stale *stale, const Layer *layer) {
    Sink sink = sink_for_standard_output();
    Buffer notes = {0};
    add_notes(&notes, text_of(stale->texts[NAME]), layer);
    say_lines(buffer_text(&notes));
    buffer_free(&notes);
    buffer_add_string(&sink.text, "Refreshed ");
    add_printable(&sink.text, text_of(stale->texts[NAME]));
    buffer_add_byte(&sink.text, '\n');
    sink_close_after_change(&sink, true);
}

static bool refresh(Session *session, Stale *stale, Index *left, Error *error) {
    bool is_edited;
    if (!layer_is_edited(session, stale->numbers[ID], &is_edited, error))
        return false;
    Error cause = {0};
    Layer *layer = NULL;
    if (is_edited)
        error_set(&cause, ERROR_FAILED, 0, "it was edited by hand, and `tsdb import --replace` would lose that");
    else if (stale->numbers[NEEDS_OTHER_EXPORTS] == 1)
        error_set(&cause, ERROR_FAILED, 0, "it is a summary that may hold what other exports said of its slow moments");
    else
        layer = read_again(stale, &cause);
    bool ok = !interrupted() || fail_interrupted(error);
    ok = ok && (!layer || store_again(session, stale, layer, error));
    if (ok && layer)
        tell_of_refresh(stale, layer);
    else if (ok)
        say("%s stays as an older tsdb read it: %s", stale->texts[NAME], cause.message);
    *left += !layer;
    layer_free(layer);
    return ok;
}

static bool refresh_row(Session *session, const Table *rows, Index row, Index *left, Error *error) {
    Stale stale = {.db = session->path};
    for (Index column = 0; column < COLUMN_COUNT; column++) {
        Cell cell = table_cell(rows, row, column);
        stale.texts[column] = cell.type == CELL_TEXT ? copy_text(cell.text) : NULL;
        stale.numbers[column] = cell_whole(cell);
    }
    bool ok = refresh(session, &stale, left, error);
    for (Index column = 0; column < COLUMN_COUNT; column++)
        free(stale.texts[column]);
    buffer_free(&stale.path);
    toc_free(stale.toc);
    return ok;
}

bool refresh_stale_layers(const char *db, Error *error) {
    Session session;
    Table rows = {0};
    Index left = 0;
    bool ok = session_open(&session, db, SESSION_WRITE, error);
    if (ok) {
        Query stale = query_file(&session, "schema/placing/stale.sql", NO_CELLS);
        query_fill(&stale, &rows, NO_INDEX);
        ok = query_finish(&stale, error);
    }
    for (Index row = 0; ok && row < table_row_count(&rows); row++)
        ok = refresh_row(&session, &rows, row, &left, error);
    if (ok && left)
        say("comparisons with newer layers leave out what may be read differently now; the view stale_layers says what, and importing a capture again refreshes its layer");
    table_free(&rows);
    session_close(&session);
    return ok;
}
