#include "import/stalls/joining.h"

#include "layer/stacks.h"

enum { PRECISE_SLACK_MS = 100, WHOLE_SECOND_SLACK_MS = 1100 };

static bool outermost_frames_differ(const Layer *layer, Index first, Index second) {
    Index first_depth = stack_depth(layer, first), second_depth = stack_depth(layer, second);
    return first_depth && second_depth &&
           stack_frame(layer, first, first_depth - 1) != stack_frame(layer, second, second_depth - 1);
}

static bool continues(const Layer *layer, const WholeReport *last, const WholeReport *next) {
    int64_t p = last->record.duration_ms, n = next->record.duration_ms;
    bool timed = last->stamp.is_known && next->stamp.is_known,
         precise = timed && last->stamp.has_fraction && next->stamp.has_fraction;
    if (4 * n < 5 * p || n <= p || (!precise && n > 3 * p + 3))
        return false;
    if (!timed)
        return !outermost_frames_differ(layer, last->record.stack, next->record.stack);
    return llabs(ms_between(&last->stamp, &next->stamp) - (n - p)) <=
           (precise ? PRECISE_SLACK_MS : WHOLE_SECOND_SLACK_MS);
}

void join_report(Joiner *joiner, Layer *layer, WholeReport report) {
    Index key[] = {report.track, report.file}, index = intern(&joiner->keys, KEY(key));
    const WholeReport *last = index < joiner->last.count ? &joiner->last.items[index] : NULL;
    StallReport *record = &report.record;
    if (last && continues(layer, last, &report)) {
        record->stall = last->record.stall;
    } else {
        record->stall = layer->stalls.count;
        int64_t start_ns = report.stamp.is_known ? (report.stamp.ms - record->duration_ms) * 1000000 : NO_NUMBER;
        PUSH(layer->stalls, (Stall){start_ns, 0, report.track, 0, report.scheduling_group, record->logged_at});
    }
    Stall *stall = &layer->stalls.items[record->stall];
    record->weight_ms = record->duration_ms - stall->duration_ms;
    stall->duration_ms = record->duration_ms;
    stall->reports++;
    PUSH(layer->stall_reports, *record);
    if (last)
        joiner->last.items[index] = report;
    else
        PUSH(joiner->last, report);
}

void joiner_free(Joiner *joiner) {
    interner_free(&joiner->keys);
    free(joiner->last.items);
}
