#include "import/stalls/joining.h"

#include "layer/stacks.h"

enum { TIGHT_SLACK_MS = 5, PRECISE_SLACK_MS = 100, WHOLE_SECOND_SLACK_MS = 1100, MOST_CANDIDATES = 256 };

typedef struct {
    Layer *layer;
    const Origin *origins;
    Interner shards;
    VECTOR(Index) last_stall;  /* By shard. */
    VECTOR(Index) last_report; /* By stall. */
} Joiner;

static bool outermost_frames_differ(const Layer *layer, Index first, Index second) {
    Index first_depth = stack_depth(layer, first), second_depth = stack_depth(layer, second);
    return first_depth && second_depth &&
           stack_frame(layer, first, first_depth - 1) != stack_frame(layer, second, second_depth - 1);
}

/* How far off the report's time is, in ms, if it can continue the stall; else NO_NUMBER. */
static int64_t misfit(const Joiner *joiner, Index stall, Index report) {
    Index before = joiner->last_report.items[stall];
    const StallReport *last = &joiner->layer->stall_reports.items[before],
                      *next = &joiner->layer->stall_reports.items[report];
    const Moment *then = &joiner->origins[before].at, *now = &joiner->origins[report].at;
    int64_t p = last->duration_ms, n = next->duration_ms;
    bool timed = then->is_known && now->is_known, grew_enough = 4 * n >= 5 * p;
    int64_t off_ms = timed ? llabs(now->ms - then->ms - (n - p)) : 0;
    bool fits = timed && then->has_fraction && now->has_fraction
                    ? off_ms <= (grew_enough || n - p > PRECISE_SLACK_MS ? PRECISE_SLACK_MS : TIGHT_SLACK_MS)
                    : grew_enough && n <= 3 * p + 3 && off_ms <= WHOLE_SECOND_SLACK_MS &&
                          (timed || !outermost_frames_differ(joiner->layer, last->stack, next->stack));
    return n > p && fits ? off_ms : NO_NUMBER;
}

static Index *last_stall_of(Joiner *joiner, const Origin *origin, StringId shard) {
    const Track *track = &joiner->layer->tracks.items[origin->track];
    Index key[] = {track->process_name, track->pid, shard, origin->file}, index = intern(&joiner->shards, KEY(key));
    if (index >= joiner->last_stall.count)
        PUSH(joiner->last_stall, NO_INDEX);
    return &joiner->last_stall.items[index];
}

/* A report with no shard continues whichever recent stall of its process its time fits best. */
static Index find_stall_of_any_shard(Joiner *joiner, Index report) {
    const Layer *layer = joiner->layer;
    Index best = NO_INDEX;
    int64_t least = INT64_MAX;
    for (Index stall = layer->stalls.count; stall-- > 0 && layer->stalls.count - stall <= MOST_CANDIDATES;) {
        bool is_last_of_its_shard = *last_stall_of(joiner, &joiner->origins[report],
                                                   layer->tracks.items[layer->stalls.items[stall].track].tid) == stall;
        int64_t off_ms = is_last_of_its_shard ? misfit(joiner, stall, report) : NO_NUMBER;
        if (off_ms != NO_NUMBER && off_ms < least) {
            least = off_ms;
            best = stall;
        }
    }
    return best;
}

static Index find_stall(Joiner *joiner, Index report) {
    const Layer *layer = joiner->layer;
    const Origin *origin = &joiner->origins[report];
    StringId shard = layer->tracks.items[origin->track].tid;
    if (!shard && origin->at.is_known)
        return find_stall_of_any_shard(joiner, report);
    Index stall = *last_stall_of(joiner, origin, shard);
    if (stall != NO_INDEX && misfit(joiner, stall, report) != NO_NUMBER)
        return stall;
    stall = *last_stall_of(joiner, origin, 0);
    bool is_unclaimed =
        origin->at.is_known && stall != NO_INDEX && !layer->tracks.items[layer->stalls.items[stall].track].tid;
    return is_unclaimed && misfit(joiner, stall, report) != NO_NUMBER ? stall : NO_INDEX;
}

static void join_report(Joiner *joiner, Index index) {
    Layer *layer = joiner->layer;
    const Origin *origin = &joiner->origins[index];
    StallReport *report = &layer->stall_reports.items[index];
    report->stall = find_stall(joiner, index);
    if (report->stall >= joiner->last_report.count) {
        report->stall = layer->stalls.count;
        int64_t start_ns = origin->at.is_known ? (origin->at.ms - report->duration_ms) * 1000000 : NO_NUMBER;
        PUSH(layer->stalls, (Stall){start_ns, 0, origin->track, 0, 0, report->logged_at});
        PUSH(joiner->last_report, index);
    }
    Stall *stall = &layer->stalls.items[report->stall];
    if (layer->tracks.items[origin->track].tid)
        stall->track = origin->track;
    if (!stall->scheduling_group)
        stall->scheduling_group = origin->scheduling_group;
    report->weight_ms = report->duration_ms - stall->duration_ms;
    stall->duration_ms = report->duration_ms;
    stall->reports++;
    joiner->last_report.items[report->stall] = index;
    *last_stall_of(joiner, origin, layer->tracks.items[stall->track].tid) = report->stall;
}

void join_reports(Layer *layer, const Origin *origins, bool newest_first) {
    Joiner joiner = {.layer = layer, .origins = origins};
    for (Index i = 0, count = layer->stall_reports.count; i < count; i++)
        join_report(&joiner, newest_first ? count - 1 - i : i);
    interner_free(&joiner.shards);
    free(joiner.last_stall.items);
    free(joiner.last_report.items);
}
