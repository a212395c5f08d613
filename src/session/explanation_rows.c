/* The rows that explain a trace's time. */
#include "session/rows.h"

static const char *const cause_names[CAUSE_COUNT] = {"host", "launch", "other"};

static void put_lengths(Row *row, const char *count_column, Lengths lengths) {
    put(row, count_column, cell_integer(lengths.count));
    put(row, "total_ns", cell_integer(lengths.total_ns));
    put(row, "max_ns", cell_integer(lengths.max_ns));
}

static void path_row(Writer *w, Index i, Row *row) {
    const PathTotal *total = &w->layer->path.items[i];
    put(row, "step", step_number(w, total->step));
    put(row, "category", cell_string(path_category_names[total->category]));
    put(row, "name", string_cell(w, total->name));
    put(row, "duration_ns", cell_integer(total->duration_ns));
}

static void gap_row(Writer *w, Index i, Row *row) {
    const Gap *gap = &w->layer->gaps.items[i];
    put(row, "before_launch_id", launch_reference(w, gap->before));
    put(row, "after_launch_id", launch_reference(w, gap->after));
    put(row, "host_interval_id", interval_reference(w, gap->host_op));
    put(row, "cause", cell_string(cause_names[gap->cause]));
}

static void gap_total_row(Writer *w, Index i, Row *row) {
    const GapTotal *total = &w->layer->gap_totals.items[i];
    put(row, "device", number_or_string(w, total->device));
    put(row, "cause", cell_string(cause_names[total->cause]));
    put(row, "host_op", string_cell(w, total->host_op));
    put_lengths(row, "gaps", total->gaps);
}

static void wait_row(Writer *w, Index i, Row *row) {
    const WaitTotal *wait = &w->layer->waits.items[i];
    put(row, "step", step_number(w, wait->step));
    put(row, "call", string_cell(w, wait->call));
    put(row, "op_name", string_cell(w, wait->op_name));
    put(row, "frame", string_cell(w, wait->frame));
    put_lengths(row, "calls", wait->calls);
}

static Cell text_reference(const Writer *w, StringId id) {
    return reference(w->texts, interner_find(&w->text_ids, KEY(id)));
}

static void text_row(Writer *w, Index i, Row *row) {
    StringId id;
    memcpy(&id, interner_key(&w->text_ids, i).bytes, sizeof id);
    put(row, "content", string_cell(w, id));
}

static void gather_text(Writer *w, StringId id) {
    if (id)
        intern(&w->text_ids, KEY(id));
}

static bool write_texts(Writer *w) {
    for (Index i = 0; i < w->layer->op_variants.count; i++) {
        gather_text(w, w->layer->op_variants.items[i].input_shapes);
        gather_text(w, w->layer->op_variants.items[i].input_types);
    }
    for (Index i = 0; i < w->layer->call_groups.count; i++) {
        const CallKey *key = &w->layer->call_groups.items[i].key;
        StringId ids[] = {key->name, key->input_shapes, key->input_types, key->caller};
        for (size_t at = 0; at < COUNT_OF(ids); at++)
            gather_text(w, ids[at]);
    }
    return write_table(w, "texts", interner_count(&w->text_ids), &w->texts, text_row);
}

static void variant_row(Writer *w, Index i, Row *row) {
    const OpVariant *variant = &w->layer->op_variants.items[i];
    put(row, "name", string_cell(w, variant->name));
    put(row, "shapes_id", text_reference(w, variant->input_shapes));
    put(row, "types_id", text_reference(w, variant->input_types));
    put(row, "calls", cell_integer(variant->calls));
    put(row, "self_cpu_time_ns", cell_integer(variant->self_cpu_ns));
    put(row, "gpu_time_ns", cell_integer(variant->gpu_ns));
    put(row, "flops", cell_integer(variant->flops));
}

static void call_group_row(Writer *w, Index i, Row *row) {
    static const char *const kinds[] = {"kernel", "op_gpu", "op_cpu", "interval", "module", "frame"};
    const CallGroup *group = &w->layer->call_groups.items[i];
    put(row, "kind", cell_string(kinds[group->key.kind]));
    put(row, "name_id", text_reference(w, group->key.name));
    put(row, "pid", number_or_string(w, group->key.pid));
    put(row, "shapes_id", text_reference(w, group->key.input_shapes));
    put(row, "types_id", text_reference(w, group->key.input_types));
    put(row, "caller_id", text_reference(w, group->key.caller));
    put(row, "direction", string_cell(w, group->key.direction));
    put(row, "nature", cell_string(group->key.is_echo ? "echo" : group->has_short_call ? NULL : "wrapper"));
    put(row, "calls", cell_integer(group->all.calls));
    put(row, "total_ns", cell_integer(group->all.total_ns));
    put(row, "median_ns", cell_integer(group->all.median_ns));
    put(row, "step_calls", cell_integer(group->in_steps.calls));
    put(row, "step_total_ns", cell_integer(group->in_steps.total_ns));
    put(row, "step_median_ns", cell_integer(group->in_steps.median_ns));
}

static void class_row(Writer *w, Index i, Row *row) {
    put(row, "kind", cell_string("module"));
    put_scope(w, &w->layer->module_classes.items[i], row);
}

static void own_frame_row(Writer *w, Index i, Row *row) {
    put(row, "kind", cell_string("frame"));
    put_scope(w, &w->layer->own_frames.items[i], row);
}

bool write_explanation_rows(Writer *w) {
    const Layer *layer = w->layer;
    bool ok = write_texts(w) && write_table(w, "path_totals", layer->path.count, NULL, path_row) &&
              write_table(w, "launch_gaps", w->is_summary ? 0 : layer->gaps.count, NULL, gap_row) &&
              write_table(w, "gap_totals", layer->gap_totals.count, NULL, gap_total_row) &&
              write_table(w, "wait_totals", layer->waits.count, NULL, wait_row) &&
              write_table(w, "op_variants", layer->op_variants.count, NULL, variant_row) &&
              write_table(w, "call_groups", layer->call_groups.count, NULL, call_group_row) &&
              write_table(w, "code_totals", layer->module_classes.count, NULL, class_row) &&
              write_table(w, "code_totals", layer->own_frames.count, NULL, own_frame_row);
    interner_free(&w->text_ids);
    w->text_ids = (Interner){0};
    return ok;
}
