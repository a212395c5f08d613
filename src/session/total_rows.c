/* The rows that sum up a layer's spans by name. */
#include "session/rows.h"

static void step_row(Writer *w, Index i, Row *row) {
    put(row, "interval_id", interval_reference(w, w->layer->step_totals.items[i].interval));
}

static void name_total_row(Writer *w, Index i, Row *row) {
    const Label *label = &w->layer->labels.items[i];
    if (!label->count)
        return;
    put(row, "activity", cell_string(role_activity(label->role)));
    put(row, "category", string_cell(w, label->category));
    put(row, "name", string_cell(w, label->name));
    put(row, "count", cell_integer(label->count));
    put(row, "total_ns", cell_integer(label->total_ns));
    put(row, "self_ns", cell_integer(label->self_ns));
    put(row, "idle_ns", cell_integer(label->idle_ns));
    put(row, "role", cell_string(role_name(label->role)));
}

void put_scope(const Writer *w, const Scope *scope, Row *row) {
    put(row, "name", string_cell(w, scope->name));
    put(row, "calls", cell_integer(scope->calls));
    put(row, "cpu_time_ns", cell_integer(scope->cpu_ns));
    put(row, "self_cpu_time_ns", cell_integer(scope->self_cpu_ns));
    put(row, "gpu_time_ns", cell_integer(scope->gpu_ns));
    put(row, "total_gpu_time_ns", cell_integer(scope->total_gpu_ns));
}

static void op_row(Writer *w, Index i, Row *row) {
    const Scope *op = &w->layer->ops.items[i];
    put_scope(w, op, row);
    put(row, "event_category", string_cell(w, op->category));
    put(row, "module_path", string_cell(w, op->module_path));
    put(row, "input_shapes", string_cell(w, op->input_shapes));
    put(row, "cpu_time_us", microseconds(op->cpu_ns));
    put(row, "self_cpu_time_us", microseconds(op->self_cpu_ns));
    put(row, "gpu_time_us", microseconds(op->gpu_ns));
}

static void module_row(Writer *w, Index i, Row *row) {
    put_scope(w, &w->layer->modules.items[i], row);
}

static void op_kernel_row(Writer *w, Index i, Row *row) {
    const OpKernel *pair = &w->layer->op_kernels.items[i];
    put(row, "op_id", reference(w->ops, pair->op));
    put(row, "kernel_name", string_cell(w, pair->kernel_name));
    put(row, "launches", cell_integer(pair->launches));
    put(row, "gpu_time_ns", cell_integer(pair->gpu_ns));
    put(row, "gpu_time_us", microseconds(pair->gpu_ns));
}

bool write_total_rows(Writer *w) {
    const Layer *layer = w->layer;
    return write_table(w, "steps", w->is_summary ? 0 : layer->step_totals.count, NULL, step_row) &&
           write_table(w, "name_totals", layer->labels.count, NULL, name_total_row) &&
           write_table(w, "ops", layer->ops.count, &w->ops, op_row) &&
           write_table(w, "op_kernel_map", layer->op_kernels.count, NULL, op_kernel_row) &&
           write_table(w, "modules", layer->modules.count, NULL, module_row);
}
