/* The frame of an xctrace export: its nodes, their schemas and rows, and what the table of contents says of each. */
#include <inttypes.h>

#include "base/json.h"
#include "import/format.h"
#include "import/xctrace/table.h"
#include "import/xctrace/toc.h"
#include "import/xctrace/xml.h"

enum { ROOT_DEPTH = 1, NODE_DEPTH, ROW_DEPTH, CELL_DEPTH };

#define EXPORT_COMMAND                                                                                                 \
    "`xctrace export --input app.trace --xpath '/trace-toc/run[@number=\"1\"]/data/table[@schema=\"NAME\"]'`"

typedef struct {
    Xml xml;
    Reading *reading;
    Values values;
    ExportTable table;
    Buffer table_names;
    Interner seen_tables;
    int64_t first_run;
    const TocRun *run;
    const char *toc_table_name;
    bool in_node, in_row, in_schema, row_is_damaged, resuming, saw_node;
    Buffer mnemonic, type, *schema_field;
} Reader;

static int64_t position_in_xpath(Text xpath, const char *step) {
    Text rest = text_from(xpath, text_find(xpath, step));
    int64_t position = NO_NUMBER;
    if (text_take(&rest, step))
        parse_integer(text_take_until(&rest, ']'), &position);
    return position;
}

static bool fail_other_trace(Reader *reader, const char *what, int64_t position) {
    return fail(reader->xml.error, "the table of contents has no %s %" PRId64 ", so it is another trace's", what,
                position);
}

static bool start_node(Reader *reader, Text xpath) {
    const ReadOptions *options = reader->reading->options;
    if (text_contains(xpath, "/tracks["))
        return fail(
            reader->xml.error,
            "this export is of a track (such as Leaks or VM Tracker), which has no table; export a table with " EXPORT_COMMAND);
    int64_t run = position_in_xpath(xpath, "/run["), table = position_in_xpath(xpath, "/table[");
    if (!reader->saw_node)
        reader->first_run = run;
    else if (run != reader->first_run)
        notes_add(&reader->reading->layer->notes, NOTE_SEVERAL_RUNS, 1, AT_LINE(xml_line(&reader->xml)), NO_TEXT);
    reader->saw_node = true;
    reader->table.name = 0;
    reader->table.has_schema = false;
    reader->toc_table_name = NULL;
    if (options->toc) {
        reader->run = toc_run(options->toc, run == NO_NUMBER ? 1 : run);
        if (!reader->run)
            return fail_other_trace(reader, "run", run);
        if (table != NO_NUMBER && (table < 1 || table > reader->run->tables.count))
            return fail_other_trace(reader, "table", table);
        reader->toc_table_name = table == NO_NUMBER ? NULL : reader->run->tables.items[table - 1];
    }
    reader->values.target_pid = options->pid != NO_NUMBER || !reader->run ? options->pid : reader->run->target_pid;
    reader->reading->layer->target_pid = reader->values.target_pid;
    return true;
}

static bool name_table(Reader *reader, Text name) {
    if (reader->toc_table_name && name.length && !text_is(name, reader->toc_table_name))
        return fail(reader->xml.error,
                    "the export holds %.*s where the table of contents lists %.80s, so it is another trace's",
                    QUOTED(name), reader->toc_table_name);
    name = name.length ? name : text_of(reader->toc_table_name);
    if (!name.length)
        return fail(reader->xml.error,
                    "the node has no schema to name its table; give its table of contents with --toc");
    Index known = interner_count(&reader->seen_tables);
    reader->table.name = layer_string(reader->reading->layer, name);
    if (intern(&reader->seen_tables, name) == known) {
        buffer_separate(&reader->table_names, ",");
        buffer_add(&reader->table_names, name);
    }
    return true;
}

static bool start_root(Reader *reader, Text tag) {
    Error *error = reader->xml.error;
    if (text_is(tag, "trace-toc"))
        return fail_as(error, ERROR_NOT_CAPTURE, 0,
                       "this is only a table of contents; export a table with " EXPORT_COMMAND
                       ", and import that with --toc");
    return text_is(tag, "trace-query-result") ||
           fail_as(error, ERROR_NOT_CAPTURE, 0,
                   "this XML is not an xctrace export, which starts with <trace-query-result>");
}

static bool start_in_node(Reader *reader, Text tag, const char **attributes) {
    reader->in_schema = text_is(tag, "schema");
    reader->in_row = text_is(tag, "row");
    if (reader->in_schema) {
        reader->table.has_schema = true;
        table_reset_columns(&reader->table);
        return name_table(reader, xml_attribute(attributes, "name"));
    }
    reader->table.cells.count = 0;
    reader->row_is_damaged = false;
    reader->reading->layer->place = AT_LINE(xml_line(&reader->xml));
    return !reader->in_row || reader->table.name || name_table(reader, NO_TEXT);
}

/* With --salvage, the first damage to a row is noted and the row left out. */
static bool lose_row(Reader *reader) {
    Error *error = reader->xml.error;
    error->line = xml_line(&reader->xml);
    if (reader->row_is_damaged)
        error->kind = ERROR_NONE;
    bool go_on = reader->row_is_damaged || salvage_damage(reader->reading);
    reader->row_is_damaged = true;
    return go_on;
}

static bool on_start(Xml *xml, const char *tag, const char **attributes) {
    Reader *reader = (Reader *)xml;
    if (xml->depth >= CELL_DEPTH && reader->in_row)
        return values_open(&reader->values, tag, attributes, xml->error) || lose_row(reader);
    Text name = text_of(tag);
    if (xml->depth == ROOT_DEPTH)
        return start_root(reader, name);
    if (xml->depth == NODE_DEPTH) {
        bool is_preamble = reader->resuming;
        reader->resuming = false;
        reader->in_node = text_is(name, "node");
        return !reader->in_node || is_preamble || start_node(reader, xml_attribute(attributes, "xpath"));
    }
    if (xml->depth == ROW_DEPTH)
        return !reader->in_node || start_in_node(reader, name, attributes);
    reader->schema_field = text_is(name, "mnemonic")           ? &reader->mnemonic
                           : text_is(name, "engineering-type") ? &reader->type
                                                               : NULL;
    return true;
}

static void end_in_schema(Reader *reader, Text text) {
    if (reader->xml.depth == CELL_DEPTH) {
        table_declare_column(&reader->table, buffer_text(&reader->mnemonic), buffer_text(&reader->type));
        reader->mnemonic.length = reader->type.length = 0;
    } else if (reader->schema_field) {
        buffer_add(reader->schema_field, text_trim(text));
    }
    reader->schema_field = NULL;
}

static bool on_end(Xml *xml, Text text) {
    Reader *reader = (Reader *)xml;
    if (xml->depth >= CELL_DEPTH && reader->in_row) {
        RowCell cell;
        bool ok = values_close(&reader->values, text, &cell.value, &cell.tag, xml->error) || lose_row(reader);
        if (xml->depth == CELL_DEPTH)
            PUSH(reader->table.cells, cell);
        return ok;
    }
    if (xml->depth >= CELL_DEPTH && reader->in_schema)
        end_in_schema(reader, text);
    if (xml->depth != ROW_DEPTH)
        return true;
    bool is_sound_row = reader->in_row && !reader->row_is_damaged;
    reader->in_row = reader->in_schema = false;
    return !is_sound_row || table_add_row(&reader->table, xml->error) || lose_row(reader);
}

/* With --salvage, a new parser takes over at the next row or node after XML that is not well formed. */
static bool read_document(Reader *reader) {
    Input *input = reader->reading->input;
    for (const char *preamble = ""; !xml_read(&reader->xml, input, preamble);) {
        bool schema_was_cut = reader->in_schema;
        if (!salvage_damage(reader->reading))
            return false;
        values_abandon(&reader->values);
        reader->in_row = reader->in_schema = false;
        bool rows_are_usable = reader->saw_node && !schema_was_cut;
        if (!xml_skip_to(&reader->xml, input, "<node ", rows_are_usable ? "<row>" : "<node>"))
            break;
        reader->resuming = text_starts(input_peek(input, 0), "<row>");
        preamble = reader->resuming ? "<trace-query-result><node>" : "<trace-query-result>";
    }
    return true;
}

static void describe_recording(Reader *reader) {
    Layer *layer = reader->reading->layer;
    layer->tables = reader->table_names.length ? layer_string(layer, buffer_text(&reader->table_names)) : 0;
    if (layer->target_pid == NO_NUMBER)
        layer->remark =
            "no target process is known, so the rows of all processes were kept; --toc or --pid keeps only one";
    if (!reader->run)
        return;
    layer->recording = reader->reading->options->toc->hash + (uint64_t)reader->run->number;
    json_add_member(&layer->metadata, "run", cell_integer(reader->run->number));
    json_add_member(&layer->metadata, "duration_seconds", cell_real(reader->run->seconds));
    if (layer->target_pid == reader->run->target_pid)
        json_add_member(&layer->metadata, "target_name", cell_string(reader->run->target_name));
}

static bool read_xctrace(Reading *reading) {
    Reader reader = {.xml = {.start = on_start, .end = on_end, .error = reading->error}, .reading = reading};
    values_start(&reader.values);
    reader.table = (ExportTable){.layer = reading->layer, .values = &reader.values};
    bool ok = read_document(&reader);
    if (ok && !reader.saw_node)
        ok = fail_at(
            reading->error, 1,
            "the export has no table, so its --xpath matched none; `xctrace export --input app.trace --toc` lists them");
    if (ok)
        describe_recording(&reader);
    notes_add(&reading->layer->notes, NOTE_NO_TIME, reader.table.signposts.open_count, (Place){0},
              TEXT("signposts that never ended"));
    values_free(&reader.values);
    export_table_free(&reader.table);
    buffer_free(&reader.table_names);
    interner_free(&reader.seen_tables);
    buffer_free(&reader.mnemonic);
    buffer_free(&reader.type);
    return ok;
}

/* Other XML goes to this reader too, which says what an export looks like. */
static Certainty recognizes(Input *input) {
    bool is_xml = xml_has_root(input, "trace-") || text_starts(text_trim_start(input_peek(input, 64)), "<?xml");
    return is_xml ? SURELY : SURELY_NOT;
}

const Format xctrace_format = {.name = "xctrace", .recognizes = recognizes, .read = read_xctrace};
