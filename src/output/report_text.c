#include "output/report_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/readable.h"

static bool is_first_of_its_key(const Report *report, Index section) {
    for (Index i = 0; i < section; i++)
        if (text_equals(report->sections.items[i].key, report->sections.items[section].key))
            return false;
    return true;
}

/* Adds a section's rows to `out`, each led by its key and its layer. */
static void add_labelled_rows(Table *out, const Section *section) {
    const Table *rows = &section->rows;
    if (!out->columns.count && table_row_count(rows)) {
        table_add_column(out, TEXT("section"));
        if (section->shown != SHOWN_TOGETHER)
            table_add_column(out, TEXT("layer"));
        for (Index column = 0; column < rows->columns.count; column++)
            table_add_column(out, table_column(rows, column));
    }
    for (Index row = 0; row < table_row_count(rows); row++) {
        table_add(out, cell_text(section->key));
        if (section->shown != SHOWN_TOGETHER)
            table_add(out, cell_string(section->layer));
        for (Index column = 0; column < rows->columns.count; column++)
            table_add(out, table_cell(rows, row, column));
    }
}

static bool is_duration(Text column) {
    return text_ends(column, "_ns") || text_ends(column, "_us") || text_ends(column, "_ms");
}

static bool is_nothing(Cell cell) {
    return cell.type == CELL_NULL || (cell.type != CELL_TEXT && cell_number(cell) == 0);
}

static bool took_no_time(const Table *rows, Index row) {
    bool has_duration = false;
    for (Index column = 0; column < rows->columns.count; column++) {
        Cell cell = table_cell(rows, row, column);
        if (!is_duration(table_column(rows, column)) || cell.type == CELL_NULL)
            continue;
        if (!is_nothing(cell))
            return false;
        has_duration = true;
    }
    return has_duration;
}

/* Such as the GPU columns of a trace with no GPU. */
static bool says_nothing(const Table *rows, Index column) {
    Text name = table_column(rows, column);
    for (Index row = 0; row < table_row_count(rows); row++)
        if (!is_nothing(table_cell(rows, row, column)))
            return false;
    return text_ends(name, "_ns") || text_is(name, "percent") || text_is(name, "launches") ||
           text_is(name, "unsized_copies");
}

static Index find_unit_column(const Table *rows) {
    for (Index column = 0; column < rows->columns.count; column++)
        if (text_is(table_column(rows, column), "unit"))
            return column;
    return NO_INDEX;
}

/* The columns after one called "unit" hold amounts in that unit, but for percentages. */
static void copy_cell(const Table *rows, Index row, Index column, Index unit_column, Table *kept) {
    Cell cell = table_cell(rows, row, column);
    Buffer amount = {0};
    if (unit_column < column && cell.type != CELL_NULL && cell.type != CELL_TEXT &&
        !text_is(table_column(rows, column), "percent")) {
        Text unit = table_cell(rows, row, unit_column).text;
        add_amount(&amount, cell_number(cell), unit);
        if (column == unit_column + 1 && !text_is(unit, "ns") && !text_is(unit, "bytes") && !text_is(unit, "count"))
            buffer_printf(&amount, " %.*s", QUOTED(unit));
        cell = cell_text(buffer_text(&amount));
    }
    table_add(kept, cell);
    buffer_free(&amount);
}

static void copy_what_matters(const Table *rows, bool is_ranked, Table *kept) {
    VECTOR(Index) columns = {0};
    Index unit_column = find_unit_column(rows);
    for (Index column = 0; column < rows->columns.count; column++)
        if (column != unit_column && !says_nothing(rows, column)) {
            PUSH(columns, column);
            table_add_column(kept, table_column(rows, column));
        }
    for (Index row = 0; row < table_row_count(rows); row++)
        for (Index i = 0; i < columns.count && !(is_ranked && took_no_time(rows, row)); i++)
            copy_cell(rows, row, columns.items[i], unit_column, kept);
    free(columns.items);
}

static void print_sentences(Sink *sink, Style style, const Section *section) {
    const Table *rows = &section->rows;
    Buffer line = {0};
    for (Index row = 0; row < table_row_count(rows); row++) {
        Cell evidence = table_cell(rows, row, table_column_named(rows, TEXT("evidence")));
        line.length = 0;
        buffer_add(&line, table_cell(rows, row, table_column_named(rows, TEXT("message"))).text);
        if (evidence.type == CELL_TEXT)
            buffer_printf(&line, " See %.*s.", QUOTED(evidence.text));
        print_paragraph(sink, style, buffer_text(&line));
    }
    buffer_free(&line);
}

static void print_section(Sink *sink, Style style, const Section *section) {
    const Table *rows = &section->rows;
    Table kept = {0};
    copy_what_matters(rows, section->is_ranked, &kept);
    if (table_row_count(&kept)) {
        Buffer title = {0};
        buffer_add(&title, section->title);
        if (section->has_more && table_row_count(&kept) == table_row_count(rows))
            buffer_printf(&title, " (first %u; --top shows more)", table_row_count(rows));
        print_heading(sink, style, 2, buffer_text(&title));
        print_table(sink, style, &kept);
        if (section->note.bytes)
            print_paragraph(sink, style, section->note);
        buffer_add_byte(&sink->text, '\n');
        buffer_free(&title);
    }
    table_free(&kept);
}

static void print_subject(Sink *sink, Style style, const Section *first) {
    Buffer heading = {0};
    buffer_printf(&heading, first->is_of_run ? "run %s, mean of its layers" : "%s", first->layer);
    print_heading(sink, style, 1, buffer_text(&heading));
    buffer_free(&heading);
}

static void print_for_people(Sink *sink, Style style, const Report *report) {
    bool is_abridged = false, is_in_paragraph = false;
    for (Index i = 0; i < report->sections.count; i++) {
        const Section *section = &report->sections.items[i];
        if (section->shown != SHOWN_TOGETHER && (i == 0 || section[-1].layer_id != section->layer_id))
            print_subject(sink, style, section);
        if (section->shown >= SHOWN_AS_SENTENCES)
            print_sentences(sink, style, section);
        else if (section->if_empty.length && section->sql.length && !table_row_count(&section->rows))
            print_paragraph(sink, style, section->if_empty);
        else
            print_section(sink, style, section);
        /* The findings go on from the lead, and the other sentences make one paragraph. */
        is_in_paragraph |= section->shown >= SHOWN_AS_SENTENCES && table_row_count(&section->rows);
        bool goes_on = i + 1 < report->sections.count && section[1].layer_id == section->layer_id &&
                       section[1].shown >= SHOWN_AS_SENTENCES && !text_is(section->key, "findings");
        buffer_add_string(&sink->text, is_in_paragraph && !goes_on ? "\n" : "");
        is_in_paragraph &= goes_on;
        is_abridged |= section->is_left_out;
    }
    if (is_abridged)
        print_paragraph(sink, style, TEXT("--all adds the smaller sections."));
    sink->text.length -= text_ends(buffer_text(&sink->text), "\n\n");
}

/* Sections have different columns, so each has its own heading row, after a blank line. */
static void print_csv(Sink *sink, const Report *report) {
    bool any = false;
    for (Index i = 0; i < report->sections.count; i++) {
        Table rows = {0};
        add_labelled_rows(&rows, &report->sections.items[i]);
        if (table_row_count(&rows)) {
            buffer_add_string(&sink->text, any ? "\n" : "");
            print_table(sink, STYLE_CSV, &rows);
            any = true;
        }
        table_free(&rows);
    }
}

static void print_json_array(Sink *sink, const Report *report, Index first) {
    Buffer *out = &sink->text;
    bool any = false;
    buffer_add_byte(out, '[');
    for (Index i = first; i < report->sections.count; i++) {
        const Section *section = &report->sections.items[i];
        for (Index row = 0;
             text_equals(section->key, report->sections.items[first].key) && row < table_row_count(&section->rows);
             row++) {
            sink_flush(sink);
            buffer_add_string(out, any ? ",\n{" : "\n{");
            if (section->shown != SHOWN_TOGETHER)
                json_add_member(out, "layer", cell_string(section->layer));
            json_add_row(out, &section->rows, row);
            buffer_add_byte(out, '}');
            any = true;
        }
    }
    buffer_add_string(out, any ? "\n]" : "]");
}

static void print_json(Sink *sink, const Report *report) {
    buffer_add_byte(&sink->text, '{');
    if (sink->narrowed) {
        buffer_add_string(&sink->text, "\"narrowed\": [{");
        json_add_member(&sink->text, "text", cell_string(sink->narrowed));
        buffer_add_string(&sink->text, report->sections.count ? "}]," : "}]");
    }
    for (Index i = 0; i < report->sections.count; i++) {
        if (!is_first_of_its_key(report, i))
            continue;
        buffer_add_string(&sink->text, i ? ",\n" : "\n");
        json_add_string(&sink->text, report->sections.items[i].key);
        buffer_add_string(&sink->text, ": ");
        print_json_array(sink, report, i);
    }
    buffer_add_string(&sink->text, "\n}\n");
}

void print_report(Sink *sink, Style style, const Report *report) {
    if (style == STYLE_JSON)
        print_json(sink, report);
    else if (style == STYLE_CSV)
        print_csv(sink, report);
    else
        print_for_people(sink, style, report);
}
