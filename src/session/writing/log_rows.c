/* The rows of what programs logged (their own events, stages and stalls), and of the import's notes. */
#include "session/writing/rows.h"

static void note_row(RowSource *w, Index i, Row *row) {
    NoteKind kind = *(const NoteKind *)row_item(w, i);
    note_message(&w->layer->notes, kind, &w->scratch);
    put(row, "code", cell_string(note_code(kind)));
    put(row, "count", cell_integer(w->layer->notes.kinds[kind].count));
    put(row, "message", scratch_text(w));
}

static void app_event_row(RowSource *w, Index i, Row *row) {
    const AppEvent *event = &w->layer->app_events.items[i];
    put(row, "pid", number_or_string(w, event->pid));
    put(row, "event", cell_string(app_event_names[event->kind]));
    put(row, "name", string_cell(w, event->name));
    put(row, "qpc", cell_integer(event->qpc));
    put(row, "time_ns", cell_integer(layer_ticks_to_ns(w->layer, event->pid, event->qpc)));
    put(row, "frequency", cell_integer(event->frequency));
    put(row, "core", cell_integer(event->core));
}

static void snapshot_value_row(RowSource *w, Index i, Row *row) {
    const SnapshotValue *value = &w->layer->snapshot_values.items[i];
    put(row, "app_event_id", record_id(w, RECORD_APP_EVENT, value->event));
    put(row, "counter", string_cell(w, value->counter));
    put(row, "value", value->integer == NO_NUMBER ? cell_real(value->real) : cell_integer(value->integer));
}

static void command_buffer_row(RowSource *w, Index i, Row *row) {
    const CommandBuffer *buffer = &w->layer->command_buffers.items[i];
    put(row, "command_buffer", cell_integer(buffer->number));
    put(row, "batch_rows", cell_integer(buffer->rows));
    put(row, "encoder_spans", cell_integer(buffer->stages));
    put(row, "gpu_ms", cell_real(buffer->gpu_ms));
}

static void stage_row(RowSource *w, Index i, Row *row) {
    const Stage *stage = &w->layer->stages.items[i];
    Encoder encoder = layer_encoder(w->layer, stage->encoder);
    put(row, "command_buffer", cell_integer(w->layer->command_buffers.items[stage->command_buffer].number));
    put(row, "stage", cell_integer(stage->stage));
    put(row, "start_ns", cell_integer(stage->start_ns));
    put(row, "duration_ns", cell_integer(stage->duration_ns));
    put(row, "dispatches", cell_integer(encoder.dispatches));
    put(row, "first_kernel", string_cell(w, encoder.first_kernel));
    put(row, "last_kernel", string_cell(w, encoder.last_kernel));
}

static void stall_row(RowSource *w, Index i, Row *row) {
    const Stall *stall = &w->layer->stalls.items[i];
    const Track *track = &w->layer->tracks.items[stall->track];
    put(row, "track_id", record_id(w, RECORD_TRACK, stall->track));
    put(row, "host", string_cell(w, track->process_name));
    put(row, "pid", number_or_string(w, track->pid));
    put(row, "shard", number_or_string(w, track->tid));
    put(row, "duration_ms", cell_integer(stall->duration_ms));
    put(row, "reports", cell_integer(stall->reports));
    put(row, "scheduling_group", string_cell(w, stall->scheduling_group));
    put(row, "logged_at", string_cell(w, stall->logged_at));
    put(row, "start_ns", cell_integer(stall->start_ns));
}

static void stall_report_row(RowSource *w, Index i, Row *row) {
    const StallReport *report = &w->layer->stall_reports.items[i];
    put(row, "stall_id", record_id(w, RECORD_STALL, report->stall));
    put(row, "line", cell_integer(report->line));
    put(row, "reported_ms", cell_integer(report->duration_ms));
    put(row, "weight_ms", cell_integer(report->weight_ms));
    put(row, "reported_at", string_cell(w, report->logged_at));
    put(row, "stack_id", record_id(w, RECORD_STACK, report->stack));
    put(row, "kernel_stack_id", record_id(w, RECORD_STACK, report->kernel_stack));
}

bool write_log_rows(Writer *w) {
    const Layer *layer = w->source.layer;
    NoteKind noted[NOTE_KIND_COUNT];
    Rows notes = {noted, 0, sizeof *noted, note_row};
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++)
        if (layer->notes.kinds[kind].count)
            noted[notes.count++] = kind;
    return write_rows(w, "import_notes", &notes, NO_NUMBER, false) &&
           write_table(w, "app_events", layer->app_events.count, RECORD_APP_EVENT, app_event_row) &&
           write_table(w, "snapshot_values", layer->snapshot_values.count, NOT_REFERRED_TO, snapshot_value_row) &&
           write_table(w, "command_buffers", layer->command_buffers.count, NOT_REFERRED_TO, command_buffer_row) &&
           write_table(w, "stages", layer->stages.count, NOT_REFERRED_TO, stage_row) &&
           write_table(w, "stalls", layer->stalls.count, RECORD_STALL, stall_row) &&
           write_table(w, "stall_reports", layer->stall_reports.count, NOT_REFERRED_TO, stall_report_row);
}
