/* Both tables name shapes and types many times over, so they share a table of texts. */
#include "derive/calls.h"

#include "derive/derivations.h"

typedef struct {
    Interner known;
    VECTOR(StringId) list;
} Texts;

/* Turns a StringId into its place among the texts, or NO_INDEX. */
static void share(Texts *texts, StringId *id) {
    Index place = *id ? intern(&texts->known, KEY(*id)) : NO_INDEX;
    if (place == texts->list.count)
        PUSH(texts->list, *id);
    *id = place;
}

static void text_row(RowSource *w, Index i, Row *row) {
    put(row, "content", string_cell(w, *(const StringId *)row_item(w, i)));
}

static void variant_row(RowSource *w, Index i, Row *row) {
    const OpVariant *variant = row_item(w, i);
    put(row, "name", string_cell(w, variant->name));
    put(row, "shapes_id", record_id(w, RECORD_DERIVED, variant->input_shapes));
    put(row, "types_id", record_id(w, RECORD_DERIVED, variant->input_types));
    put(row, "calls", cell_integer(variant->calls));
    put(row, "self_cpu_time_ns", cell_integer(variant->self_cpu_ns));
    put(row, "gpu_time_ns", cell_integer(variant->gpu_ns));
    put(row, "flops", cell_integer(variant->flops));
    put(row, "bytes", cell_integer(variant->bytes));
    put(row, "precision", cell_string(variant->precision));
    put(row, "obstacle", cell_string(variant->obstacle));
}

static void call_group_row(RowSource *w, Index i, Row *row) {
    static const char *const kinds[] = {"kernel", "op_gpu", "op_cpu", "interval", "module", "frame"};
    const CallGroup *group = row_item(w, i);
    put(row, "kind", cell_string(kinds[group->key.kind]));
    put(row, "name_id", record_id(w, RECORD_DERIVED, group->key.name));
    put(row, "pid", number_or_string(w, group->key.pid));
    put(row, "shapes_id", record_id(w, RECORD_DERIVED, group->key.input_shapes));
    put(row, "types_id", record_id(w, RECORD_DERIVED, group->key.input_types));
    put(row, "caller_id", record_id(w, RECORD_DERIVED, group->key.caller));
    put(row, "direction", string_cell(w, group->key.direction));
    put(row, "nature", cell_string(group->key.is_echo ? "echo" : group->has_short_call ? NULL : "wrapper"));
    put(row, "calls", cell_integer(group->all.calls));
    put(row, "total_ns", cell_integer(group->all.total_ns));
    put(row, "median_ns", cell_integer(group->all.median_ns));
    put(row, "trimmed_ns", cell_integer(group->all.trimmed_ns));
    put(row, "step_trimmed_ns", cell_integer(group->in_steps.trimmed_ns));
    put(row, "step_calls", cell_integer(group->in_steps.calls));
    put(row, "step_total_ns", cell_integer(group->in_steps.total_ns));
    put(row, "step_median_ns", cell_integer(group->in_steps.median_ns));
}

void derive_calls(Layer *layer, Rows *rows) {
    OpVariants variants = find_op_variants(layer);
    CallGroups groups = find_call_groups(layer);
    Texts texts = {0};
    for (Index i = 0; i < variants.count; i++) {
        share(&texts, &variants.items[i].input_shapes);
        share(&texts, &variants.items[i].input_types);
    }
    for (Index i = 0; i < groups.count; i++) {
        CallKey *key = &groups.items[i].key;
        StringId *ids[] = {&key->name, &key->input_shapes, &key->input_types, &key->caller};
        for (size_t at = 0; at < COUNT_OF(ids); at++)
            share(&texts, ids[at]);
    }
    interner_free(&texts.known);
    rows[0] = ROWS(texts.list, text_row);
    rows[1] = ROWS(variants, variant_row);
    rows[2] = ROWS(groups, call_group_row);
}
