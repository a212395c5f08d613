#include "import/etw/record_batches.h"

#include <stdlib.h>

#include "base/pool.h"

/* The same for any number of threads, so that the same error is met first. */
enum { BATCH_BYTES = 128 << 10, BATCHES_AHEAD = 8 };

typedef struct {
    int64_t number;
    size_t start, length;
    Fields fields; /* With no record if the line is damaged. */
} Line;

typedef struct {
    Task task;
    Buffer text;
    VECTOR(Line) lines;
    Record record;
} Batch;

static bool parse_line(const Batch *batch, const Line *line, Record *record, Error *error) {
    return record_parse(record, (Text){batch->text.bytes + line->start, line->length}, line->number, error);
}

static void parse_batch(Task *task) {
    Batch *batch = (Batch *)task;
    Error ignored;
    record_clear(&batch->record);
    for (Index i = 0; i < batch->lines.count; i++) {
        Index first = batch->record.members.count;
        if (parse_line(batch, &batch->lines.items[i], &batch->record, &ignored))
            batch->lines.items[i].fields = (Fields){&batch->record, first, batch->record.members.count};
    }
}

/* False at the end of the input. */
static bool fill_batch(Batch *batch, Input *input) {
    batch->task.run = parse_batch;
    batch->text.length = batch->lines.count = 0;
    for (Text line; batch->text.length < BATCH_BYTES; buffer_add(&batch->text, line)) {
        if (!input_line(input, &line))
            return false;
        if (text_trim_start(line).length)
            PUSH(batch->lines, (Line){.number = input->line, .start = batch->text.length, .length = line.length});
    }
    return true;
}

static bool take_batch(Reading *reading, Batch *batch, RecordHandler handle, void *context) {
    for (Index i = 0; i < batch->lines.count; i++) {
        const Line *line = &batch->lines.items[i];
        /* A damaged line is parsed again for its message, which is too large to keep for each. */
        bool ok = line->fields.record ? handle(context, line->number, line->fields)
                                      : parse_line(batch, line, &batch->record, reading->error);
        if (!ok && !salvage_damage(reading))
            return false;
    }
    return true;
}

bool read_records(Reading *reading, RecordHandler handle, void *context) {
    Batch *batches = allocate(BATCHES_AHEAD, sizeof *batches);
    Pool *pool = pool_start(reading->options->threads);
    bool ok = true, more = true;
    for (size_t filled = 0, taken = 0; ok && (more || taken < filled);) {
        if (more && filled - taken < BATCHES_AHEAD) {
            more = fill_batch(&batches[filled % BATCHES_AHEAD], reading->input);
            pool_submit(pool, &batches[filled++ % BATCHES_AHEAD].task);
        } else {
            pool_wait(pool, &batches[taken % BATCHES_AHEAD].task);
            ok = take_batch(reading, &batches[taken++ % BATCHES_AHEAD], handle, context);
        }
    }
    pool_stop(pool);
    for (int i = 0; i < BATCHES_AHEAD; i++) {
        buffer_free(&batches[i].text);
        free(batches[i].lines.items);
        record_free(&batches[i].record);
    }
    free(batches);
    return ok;
}
