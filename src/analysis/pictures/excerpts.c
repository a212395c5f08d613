#include "analysis/pictures/excerpts.h"

#include "base/number.h"
#include "derive/median.h"

typedef VECTOR(int64_t) Values;

static bool holds(const Excerpt *excerpt, const LaneEvent *event) {
    return event->start <= excerpt->to && event->start + event->length >= excerpt->from &&
           (event->length >= excerpt->shortest || event->start + event->length == excerpt->moment_from ||
            event->start == excerpt->moment_to);
}

bool is_in_excerpts(const Excerpts *excerpts, const LaneEvent *event) {
    for (Index i = 0; i < excerpts->count; i++)
        if (holds(&excerpts->items[i], event))
            return true;
    return false;
}

/* The starts, or else the lengths, of the excerpt's events. */
static void gather(const Timeline *timeline, const Excerpt *excerpt, bool starts, Values *values) {
    values->count = 0;
    for (const Lane *lane = timeline->lanes; lane < timeline->lanes + lane_count(timeline); lane++)
        for (Index i = 0; i < lane->events.count && lane->events.items[i].start <= excerpt->to; i++)
            if (holds(excerpt, &lane->events.items[i]))
                PUSH(*values, starts ? lane->events.items[i].start : lane->events.items[i].length);
}

static Excerpt thinned(const Timeline *timeline, Excerpt excerpt, Index most, Values *scratch) {
    gather(timeline, &excerpt, false, scratch);
    if (scratch->count > most)
        excerpt.shortest = select_nth(scratch->items, scratch->count, scratch->count - most - 1) + 1;
    return excerpt;
}

/* A moment's neighbours are what ran within its own length on either side. */
static Excerpt around_moment(const Timeline *timeline, Index moment) {
    int64_t start = table_cell(&timeline->moments, moment, MOMENT_START).integer;
    int64_t length = table_cell(&timeline->moments, moment, MOMENT_LENGTH).integer, from = start, to = start;
    add_to(&from, -length);
    add_to(&to, length);
    int64_t end = to;
    add_to(&to, length);
    return (Excerpt){larger(from, timeline->start), smaller(to, timeline->end), 0, start, end};
}

Excerpts choose_excerpts(const Timeline *timeline, Index most) {
    Excerpts excerpts = {0};
    Excerpt main = {timeline->start, timeline->end, 0, NO_NUMBER, NO_NUMBER};
    Values values = {0};
    gather(timeline, &main, true, &values);
    Index moments = values.count > most ? table_row_count(&timeline->moments) : 0, share = moments ? most / 2 : most;
    if (values.count > most) {
        int64_t last_start = select_nth(values.items, values.count, values.count - share - 1);
        main.from = larger(timeline->start, smaller(timeline->slowest_step, last_start));
        gather(timeline, &main, true, &values);
        if (values.count > share)
            main.to = larger(main.from, select_nth(values.items, values.count, share));
        main = thinned(timeline, main, share + share / 8, &values);
    }
    PUSH(excerpts, main);
    for (Index i = 0; i < moments; i++)
        PUSH(excerpts, thinned(timeline, around_moment(timeline, i), share / moments, &values));
    free(values.items);
    return excerpts;
}
