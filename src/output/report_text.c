#include "output/report_text.h"

#include "base/json.h"

static bool is_first_of_its_key(const Report *report, Index section) {
    for (Index i = 0; i < section; i++)
        if (text_equals(report->sections.items[i].key, report->sections.items[section].key))
            return false;
    return true;
}

/* Adds a section's rows to `out`, each led by its layer, and before that by its key if `keyed`. */
static void add_labelled_rows(Table *out, const Section *section, bool keyed) {
    const Table *rows = &section->rows;
    if (!out->columns.count && table_row_count(rows)) {
        if (keyed)
            table_add_column(out, TEXT("section"));
        table_add_column(out, TEXT("layer"));
        for (Index column = 0; column < rows->columns.count; column++)
            table_add_column(out, table_column(rows, column));
    }
    for (Index row = 0; row < table_row_count(rows); row++) {
        if (keyed)
            table_add(out, cell_text(section->key));
        table_add(out, cell_string(section->layer));
        for (Index column = 0; column < rows->columns.count; column++)
            table_add(out, table_cell(rows, row, column));
    }
}

static void print_section(Sink *sink, Style style, const Section *section, const Table *rows) {
    if (!table_row_count(rows))
        return;
    Buffer title = {0};
    buffer_add(&title, section->title);
    if (section->has_more)
        buffer_printf(&title, " (first %u; --top shows more)", table_row_count(rows));
    print_heading(sink, style, 2, buffer_text(&title));
    print_table(sink, style, rows);
    if (section->note.bytes)
        print_paragraph(sink, style, section->note);
    buffer_add_byte(&sink->text, '\n');
    buffer_free(&title);
}

static void print_for_people(Sink *sink, Style style, const Report *report) {
    for (Index i = 0; i < report->sections.count; i++) {
        const Section *section = &report->sections.items[i];
        if (i == 0 || section[-1].layer_id != section->layer_id)
            print_heading(sink, style, 1, text_of(section->layer));
        if (!section->together)
            print_section(sink, style, section, &section->rows);
    }
    for (Index first = 0; first < report->sections.count; first++) {
        if (!report->sections.items[first].together || !is_first_of_its_key(report, first))
            continue;
        Table rows = {0};
        for (Index i = first; i < report->sections.count; i++)
            if (text_equals(report->sections.items[i].key, report->sections.items[first].key))
                add_labelled_rows(&rows, &report->sections.items[i], false);
        print_section(sink, style, &report->sections.items[first], &rows);
        table_free(&rows);
    }
    sink->text.length -= text_ends(buffer_text(&sink->text), "\n\n");
}

/* Sections have different columns, so each has its own heading row, after a blank line. */
static void print_csv(Sink *sink, const Report *report) {
    bool any = false;
    for (Index i = 0; i < report->sections.count; i++) {
        Table rows = {0};
        add_labelled_rows(&rows, &report->sections.items[i], true);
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
