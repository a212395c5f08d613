#include "output/html/timeline_data.h"

#include "analysis/pictures/excerpts.h"
#include "base/json.h"
#include "base/number.h"

enum { MOST_EVENTS = 120000, MOST_STEPS = 5000, FEWEST_LANES = 8, FEWEST_STEPS = 20, MOST_SLICES_JOINED = 40 };

static void add_number(Buffer *out, int64_t number) {
    json_separate(out);
    buffer_add_integer(out, number);
}

static int64_t since_origin(const Timeline *timeline, int64_t time) {
    return time_between(timeline->origin, larger(time, timeline->origin));
}

/* Slices are joined only once little else is left to give up. Each is its amount and its name's place. */
static void add_slices(PageData *data, const Lane *lane, Interner *used) {
    int joined = (int)fmin(MOST_SLICES_JOINED, ceil(0.01 / data->detail));
    while (TIMELINE_SLICES % joined)
        joined++;
    for (const Slice *first = lane->slices; first < lane->slices + TIMELINE_SLICES; first += joined) {
        const Slice *largest = first;
        double amount = 0;
        for (const Slice *slice = first; slice < first + joined; slice++) {
            amount += slice->amount;
            largest = slice->amount > largest->amount ? slice : largest;
        }
        json_separate(&data->json);
        buffer_printf(&data->json, "%.4g,%d", amount,
                      largest->name == NO_INDEX ? -1 : (int)intern(used, KEY(largest->name)));
    }
}

/* An event is the time since the one before, its length and its name's place. */
static void add_lane(PageData *data, const Timeline *timeline, const Lane *lane, const Excerpts *excerpts,
                     Interner *used) {
    Buffer *out = &data->json;
    json_separate(out);
    buffer_printf(out, "{\"count\":%u,\"slices\":[", lane->events.count);
    add_slices(data, lane, used);
    buffer_add_string(out, "],\"events\":[");
    int64_t before = 0;
    for (Index i = 0; i < lane->events.count; i++) {
        const LaneEvent *event = &lane->events.items[i];
        if (!is_in_excerpts(excerpts, event))
            continue;
        add_number(out, since_origin(timeline, event->start) - before);
        add_number(out, event->length);
        add_number(out, intern(used, KEY(event->name)));
        before = since_origin(timeline, event->start);
    }
    buffer_add_string(out, "]}");
}

static void open_stretch(Buffer *out, const Timeline *timeline, int64_t from, int64_t to) {
    json_separate(out);
    buffer_add_byte(out, '{');
    json_add_member(out, "from", cell_integer(since_origin(timeline, from)));
    json_add_member(out, "to", cell_integer(since_origin(timeline, to)));
}

static void add_excerpts(PageData *data, const Timeline *timeline, const Excerpts *excerpts) {
    Buffer *out = &data->json;
    buffer_add_string(out, ",\"excerpts\":[");
    for (Index i = 0; i < excerpts->count; i++) {
        open_stretch(out, timeline, excerpts->items[i].from, excerpts->items[i].to);
        json_add_member(out, "shortest", cell_integer(excerpts->items[i].shortest));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void add_labelled(PageData *data, const Timeline *timeline, const char *key, const Table *rows, Index most) {
    static const char *const texts[] = {[MOMENT_LABEL] = "label", [MOMENT_BEFORE] = "before", [MOMENT_AFTER] = "after"};
    Buffer *out = &data->json;
    json_add_key(out, key);
    buffer_add_byte(out, '[');
    for (Index i = 0; i < table_row_count(rows) && i < most; i++) {
        int64_t start = table_cell(rows, i, MOMENT_START).integer, end = start;
        add_to(&end, table_cell(rows, i, MOMENT_LENGTH).integer);
        open_stretch(out, timeline, start, end);
        for (Index column = MOMENT_LABEL; column < COUNT_OF(texts) && column < rows->columns.count; column++) {
            json_add_key(out, texts[column]);
            data_add_name(data, cell_words(table_cell(rows, i, column)));
        }
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void data_add_timeline(PageData *data, const Timeline *timeline) {
    Buffer *out = &data->json;
    if (!lane_count(timeline))
        return;
    Excerpts excerpts = choose_excerpts(timeline, scaled(data, MOST_EVENTS));
    Interner used = {0};
    json_add_key(out, "timeline");
    open_stretch(out, timeline, timeline->start, timeline->end);
    json_add_member(out, "unit", cell_string(timeline->in_ticks ? "ticks" : "ns"));
    data_add_rows(data, &timeline->rows, false);
    add_excerpts(data, timeline, &excerpts);
    add_labelled(data, timeline, "moments", &timeline->moments, NO_INDEX);
    add_labelled(data, timeline, "steps", &timeline->steps, FEWEST_STEPS + scaled(data, MOST_STEPS));
    json_add_member(out, "allSteps", cell_integer(table_row_count(&timeline->steps)));
    buffer_add_string(out, ",\"lanes\":[");
    for (Index i = 0; i < lane_count(timeline) && i < FEWEST_LANES + scaled(data, TIMELINE_LANES); i++)
        add_lane(data, timeline, &timeline->lanes[i], &excerpts, &used);
    buffer_add_byte(out, ']');
    data_add_used_names(data, &timeline->names, &used);
    buffer_add_byte(out, '}');
    interner_free(&used);
    free(excerpts.items);
}
