/* Which header, template or function a compiler's time goes to. clang's -ftime-trace names them in `detail`. */
#include "base/json.h"
#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/selection.h"
#include "layer/arguments.h"

enum { MOST_KEPT = 20 };

typedef struct {
    const char *kind;
    StringId name;
    int64_t count, total_ns;
} CompileTotal;

static const char *kind_of(const Layer *layer, const Label *label) {
    Text name = layer_text(layer, label->name);
    return text_is(name, "Source")                                                     ? "header"
           : text_is(name, "InstantiateFunction") || text_is(name, "InstantiateClass") ? "template"
           : text_is(name, "OptFunction") || (text_starts(name, "PassManager<") && text_ends(name, "Function>"))
               ? "function"
               : NULL;
}

static bool has_subject(const Layer *layer, const Label *label) {
    return kind_of(layer, label);
}

static bool is_compilers_root(const Layer *layer, const Label *label) {
    return text_is(layer_text(layer, label->name), "ExecuteCompiler");
}

static int outermost_first(const void *first, const void *second, const void *spans) {
    const Span *a = (const Span *)spans + *(const Index *)first, *b = (const Span *)spans + *(const Index *)second;
    return a->start_ns != b->start_ns ? ORDER(a->start_ns, b->start_ns) : ORDER(b->duration_ns, a->duration_ns);
}

static int longest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const CompileTotal *)second)->total_ns, ((const CompileTotal *)first)->total_ns);
}

static void compile_row(RowSource *w, Index i, Row *row) {
    const CompileTotal *total = row_item(w, i);
    put(row, "kind", cell_string(total->kind));
    put(row, "name", string_cell(w, total->name));
    put(row, "count", cell_integer(total->count));
    put(row, "total_ns", cell_integer(total->total_ns));
}

/* The outermost gets the time: a header answers for all that it includes and instantiates. */
void derive_compiling(Layer *layer, Rows *rows) {
    if (!has_label(layer, is_compilers_root))
        return;
    Indexes spans = select_intervals(layer, has_subject);
    VECTOR(CompileTotal) totals = {0};
    Interner keys = {0};
    Buffer plain = {0}, name = {0};
    int64_t reach_ns = INT64_MIN;
    SORT(spans, outermost_first, layer->intervals.items);
    for (Index i = 0; i < spans.count; i++, name.length = 0) {
        const Span *span = &layer->intervals.items[spans.items[i]];
        const char *kind = kind_of(layer, &layer->labels.items[span->label]);
        Text detail = span_end(span) > reach_ns ? layer_shared_argument(layer, span->arguments.set, "detail") : NO_TEXT;
        if (!detail.length)
            continue;
        plain.length = 0;
        json_add_unquoted(&plain, detail);
        add_without_template_arguments(&name, buffer_text(&plain));
        Index key[] = {layer_string(layer, buffer_text(&name)), (Index)kind[0]}, index = intern(&keys, KEY(key));
        if (index >= totals.count)
            PUSH(totals, (CompileTotal){kind, key[0], 0, 0});
        totals.items[index].count++;
        add_to(&totals.items[index].total_ns, cover(&reach_ns, span->start_ns, span_end(span)));
    }
    SORT(totals, longest_first, NULL);
    totals.count = (Index)smaller(totals.count, MOST_KEPT);
    rows[0] = ROWS(totals, compile_row);
    free(spans.items);
    interner_free(&keys);
    buffer_free(&plain);
    buffer_free(&name);
}
