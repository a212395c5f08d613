#include "session/upkeep/scrub.h"

#include "layer/arguments.h"
#include "layer/secrets.h"
#include "session/sql/model.h"
#include "session/sql/query.h"
#include "session/upkeep/coalesce.h"
#include "session/upkeep/split_commands.h"

typedef Text (*Cleaning)(Text text, Buffer *scratch);

/* A template is stored as a format for printf, but was cleaned before it became one. */
static Text format_without_secrets(Text format, Buffer *scratch) {
    Buffer template = {0}, cleaning = {0};
    add_template_of_format(&template, format);
    Text cleaned = json_without_secrets(buffer_text(&template), &cleaning);
    if (was_cleaned(buffer_text(&template), cleaned)) {
        scratch->length = 0;
        add_format_of_template(scratch, cleaned);
        format = buffer_text(scratch);
    }
    buffer_free(&template);
    buffer_free(&cleaning);
    return format;
}

/* NULL for a column that holds no text of the capture's. */
static Cleaning cleaning_of(const ModelTable *table, const ModelColumn *column) {
    static const struct {
        const char *table, *column;
        Cleaning cleaning;
    } special[] = {{"layers", "metadata", metadata_without_secrets},
                   {"tracks", "process_name", title_without_secrets},
                   {"argument_sets", "template", format_without_secrets},
                   {"kept_rows", "content", json_without_secrets}};
    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (strcmp(table->name, special[i].table) == 0 && strcmp(column->name, special[i].column) == 0)
            return special[i].cleaning;
    Text name = text_of(column->name);
    bool is_numeric = column->target != NO_INDEX || text_ends(name, "_ns") || text_ends(name, "_us") ||
                      text_is(name, "argument_values") || text_is(name, "frame_ids");
    return is_numeric || !table->filter || strcmp(table->name, "tags") == 0 ? NULL : without_secrets;
}

typedef struct {
    const char *name;
    Cleaning cleaning;
} TextColumn;

/* Reads the rows once, and writes only the cells that change. */
static bool scrub_columns(Session *session, int64_t layer_id, const char *table, const char *filter,
                          const TextColumn *columns, Index count, bool *has_changed, Error *error) {
    Buffer sql = {0}, scratch = {0};
    Query *updates = allocate(count, sizeof *updates);
    for (Index i = 0; i < count; i++, sql.length = 0) {
        sql_add(&sql, "UPDATE %s SET \"%w\" = ?2 WHERE rowid = ?1", table, columns[i].name);
        updates[i] = query_start(session, buffer_string(&sql), NO_CELLS);
    }
    sql_add(&sql, "SELECT rowid");
    for (Index i = 0; i < count; i++)
        sql_add(&sql, ", \"%w\"", columns[i].name);
    sql_add(&sql, " FROM %s WHERE %s", table, filter);
    Query row = query_start(session, buffer_string(&sql), CELLS(cell_integer(layer_id)));
    while (query_next(&row))
        for (Index i = 0; i < count; i++) {
            Cell cell = query_cell(&row, (int)i + 1);
            Text cleaned = cell.type == CELL_TEXT ? columns[i].cleaning(cell.text, &scratch) : NO_TEXT;
            if (!cleaned.bytes || !was_cleaned(cell.text, cleaned))
                continue;
            query_bind_column(&updates[i], 1, &row, 0);
            query_bind(&updates[i], 2, cell_text(cleaned));
            query_run_again(&updates[i]);
            *has_changed = true;
        }
    bool ok = query_finish(&row, error);
    for (Index i = 0; i < count; i++)
        ok = query_finish(&updates[i], error) && ok;
    free(updates);
    buffer_free(&sql);
    buffer_free(&scratch);
    return ok;
}

static bool scrub_table(Session *session, int64_t layer_id, const ModelTable *table, bool *has_changed, Error *error) {
    VECTOR(TextColumn) columns = {0};
    for (Index i = 0; i < table->columns.count; i++) {
        Cleaning cleaning = cleaning_of(table, &table->columns.items[i]);
        if (cleaning)
            PUSH(columns, (TextColumn){table->columns.items[i].name, cleaning});
    }
    bool ok = !columns.count || scrub_columns(session, layer_id, table->name, table->filter ? table->filter : "id = ?1",
                                              columns.items, columns.count, has_changed, error);
    free(columns.items);
    return ok;
}

static bool scrub_thread_names(Session *session, int64_t layer_id, Error *error) {
    bool has_changed = false;
    return scrub_columns(session, layer_id, "tracks", "layer_id = ?1 AND kind <> 'async'",
                         &(TextColumn){"name", title_without_secrets}, 1, &has_changed, error);
}

/* V8's anonymous functions are named after the end of their URL, which for one with no path had its credentials. */
static bool rename_anonymous_functions(Session *session, int64_t layer_id, Error *error) {
    Query frame =
        query_start(session, "SELECT id, file FROM frames WHERE layer_id = ?1 AND symbol GLOB '(anonymous *@*'",
                    CELLS(cell_integer(layer_id)));
    Buffer scratch = {0};
    bool ok = true;
    while (ok && query_next(&frame)) {
        Text url = query_text(&frame, 1), cleaned = without_secrets(url, &scratch);
        ok = !was_cleaned(url, cleaned) ||
             session_execute(
                 session, "UPDATE frames SET symbol = replace(symbol, ?2, ?3) WHERE id = ?1",
                 CELLS(query_cell(&frame, 0), cell_text(text_base_name(url)), cell_text(text_base_name(cleaned))),
                 error);
    }
    buffer_free(&scratch);
    return query_finish(&frame, error) && ok;
}

bool scrub_layer(Session *session, int64_t layer_id, Error *error) {
    Model model = {0};
    bool ok = session_run(session, "PRAGMA secure_delete = ON", error) && model_load(schema_version(), &model, error) &&
              join_split_commands(session, layer_id, error) && rename_anonymous_functions(session, layer_id, error) &&
              scrub_thread_names(session, layer_id, error);
    bool has_changed = false;
    for (Index i = 0; ok && i < model.count; i++)
        ok = scrub_table(session, layer_id, &model.items[i], &has_changed, error);
    ok = ok && (!has_changed || coalesce_rows(session, layer_id, &model, error));
    model_free(&model);
    return ok;
}
