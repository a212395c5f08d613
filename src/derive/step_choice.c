/* Which spans are the steps. docs/explaining.md gives the rules. */
#include "base/glob.h"
#include "base/sort.h"
#include "derive/derive.h"
#include "derive/step_names.h"
#include "derive/steps.h"

/* Each try takes a pass over the layer, and a loop is never far down the list. */
enum { MOST_TRIES = 8 };

/* The annotations that have one name, but for its numbers. */
typedef struct {
    Index number, count, depth; /* The least, among annotations. */
    double total_ns;
    bool is_serving;
} Family;

typedef VECTOR(Family) Families;

/* `marks` is by label. One that lies inside another is no step. */
static void take_steps(Layer *layer, const bool *marks, bool allows_nesting) {
    const Span *last = NULL;
    layer->steps.count = 0;
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if (!marks[span->label] ||
            (!allows_nesting && (layer->tracks.items[span->track].kind != TRACK_THREAD ||
                                 (last && last->track == span->track && span->start_ns < span_end(last)))))
            continue;
        PUSH(layer->steps, (Step){NO_NUMBER, i});
        last = span;
    }
}

static int64_t final_number(Text name) {
    int64_t number;
    return parse_integer(text_take_last_digits(&name), &number) ? number : NO_NUMBER;
}

/* By the numbers in their names if those rise, and else from 1 in each process. */
static void number_steps(Layer *layer) {
    Indexes order = list_steps(layer);
    for (bool by_name = true, is_done = false; !is_done; by_name = false) {
        is_done = true;
        for (Index i = 0; i < order.count; i++) {
            const Span *span = &layer->intervals.items[order.items[i]];
            bool follows = i && pid_of(layer, span) == pid_of(layer, &layer->intervals.items[order.items[i - 1]]);
            int64_t before = follows ? step_number(layer, order.items[i - 1]) : by_name ? NO_NUMBER : 0;
            int64_t own = by_name ? final_number(layer_text(layer, span_name(layer, span))) : before + 1;
            is_done &= own > before;
            layer->steps.items[step_place(layer, order.items[i])].number = own;
        }
    }
    free(order.items);
}

static void number_profiler_steps(Layer *layer) {
    for (Index i = 0; i < layer->steps.count; i++) {
        Text name = layer_text(layer, interval_name(layer, layer->steps.items[i].interval));
        text_take_until(&name, '#');
        layer->steps.items[i].number = INT64_MAX;
        parse_integer(text_take_digits(&name), &layer->steps.items[i].number);
    }
}

static bool may_be_step(const Layer *layer, const Label *label) {
    return label->role == ROLE_ANNOTATION && !says_warm_up(layer_text(layer, label->name)) &&
           !is_host_collective_label(layer, label);
}

/* The caller frees the array, which is each label's family or NO_INDEX. */
static Index *find_families(const Layer *layer, Families *families) {
    Index *of_label = allocate_indexes(layer->labels.count), *depths = allocate(layer->intervals.count, sizeof *depths);
    Interner names = {0};
    Buffer name = {0};
    for (Index i = 0; i < layer->labels.count; i++, name.length = 0) {
        if (!may_be_step(layer, &layer->labels.items[i]))
            continue;
        bool is_serving = read_serving_step(layer_text(layer, layer->labels.items[i].name), &(Serving){0});
        if (!is_serving)
            add_step_name(&name, layer_text(layer, layer->labels.items[i].name));
        of_label[i] = intern(&names, buffer_text(&name));
        if (of_label[i] >= families->count)
            PUSH(*families, (Family){.number = of_label[i], .depth = NO_INDEX, .is_serving = is_serving});
    }
    for (Index i = 0; families->count && i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        Index parent = layer->nesting.items[i].parent_op;
        depths[i] = parent < i ? depths[parent] + 1 : 0;
        if (of_label[span->label] >= families->count)
            continue;
        Family *family = &families->items[of_label[span->label]];
        family->count++;
        family->depth = (Index)smaller(family->depth, depths[i]);
        family->total_ns += (double)span->duration_ns;
    }
    interner_free(&names);
    buffer_free(&name);
    free(depths);
    return of_label;
}

static int likeliest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Family *a = first, *b = second;
    return a->is_serving != b->is_serving     ? ORDER(b->is_serving, a->is_serving)
           : (a->count > 1) != (b->count > 1) ? ORDER(b->count, a->count)
           : a->depth != b->depth             ? ORDER(a->depth, b->depth)
                                              : ORDER(b->total_ns, a->total_ns);
}

/* Steps follow one another, and hold most of the work from the first of them on: of the launches, or else of the time.
 */
static bool hold_the_work(const Layer *layer) {
    Indexes steps = list_steps(layer);
    int64_t first_ns = INT64_MAX;
    double inside = 0, all = 0;
    bool repeats = false, overlap = false;
    for (Index i = 0; i < steps.count; i++) {
        const Span *span = &layer->intervals.items[steps.items[i]],
                   *before = i ? &layer->intervals.items[steps.items[i - 1]] : NULL;
        bool follows = before && pid_of(layer, before) == pid_of(layer, span);
        repeats |= follows;
        overlap |= follows && span->start_ns < span_end(before);
        first_ns = smaller(first_ns, span->start_ns);
        inside += (double)span->duration_ns;
        all += follows ? 0 : (double)time_between(span->start_ns, layer->end_ns);
    }
    double launches = 0, launches_inside = 0;
    for (Index i = 0; i < layer->launches.count; i++) {
        Index caller = launch_caller(&layer->launches.items[i]);
        launches += caller != NO_INDEX && layer->intervals.items[caller].start_ns >= first_ns;
        launches_inside += step_of(layer, &steps, caller) != NO_INDEX;
    }
    free(steps.items);
    return repeats && !overlap && (launches > 0 ? 2 * launches_inside > launches : 2 * inside > all);
}

static void take_repeating_annotation(Layer *layer, bool *marks) {
    Families families = {0};
    Index *of_label = find_families(layer, &families);
    SORT(families, likeliest_first, NULL);
    for (Index tried = 0; tried < families.count && tried < MOST_TRIES && !layer->steps.count; tried++) {
        for (Index i = 0; i < layer->labels.count; i++)
            marks[i] = of_label[i] == families.items[tried].number;
        take_steps(layer, marks, false);
        if (!families.items[tried].is_serving && !hold_the_work(layer))
            layer->steps.count = 0;
    }
    free(families.items);
    free(of_label);
}

/* Stopping the profiler leaves a step with nothing in it. */
static void drop_stubs(Layer *layer) {
    Indexes order = list_steps(layer);
    Index *steps = find_all_steps(layer), kept = 0;
    bool *works = allocate(layer->steps.count, sizeof *works), *is_stub = allocate(layer->steps.count, sizeof *is_stub);
    for (Index i = 0, latest = NO_INDEX; i < layer_span_count(layer); i++) {
        Index interval =
            i < layer->intervals.count ? i : launch_caller(&layer->launches.items[i - layer->intervals.count]);
        if (interval == NO_INDEX || steps[interval] == NO_INDEX || steps[interval] == latest)
            continue;
        Role role = span_role(layer, &layer->intervals.items[interval]);
        if (interval != i || role == ROLE_OP || role == ROLE_ENGINE)
            works[step_place(layer, latest = steps[interval])] = true;
    }
    for (Index i = 1; i < order.count; i++) {
        const Span *spans = layer->intervals.items, *own = &spans[order.items[i]], *before = &spans[order.items[i - 1]];
        bool is_last = i + 1 == order.count || pid_of(layer, &spans[order.items[i + 1]]) != pid_of(layer, own);
        Index place = step_place(layer, order.items[i]);
        is_stub[place] = is_last && pid_of(layer, before) == pid_of(layer, own) && !works[place] &&
                         works[step_place(layer, order.items[i - 1])];
    }
    for (Index i = 0; i < layer->steps.count; i++)
        if (!is_stub[i])
            layer->steps.items[kept++] = layer->steps.items[i];
    layer->steps.count = kept;
    FREE_ALL(order.items, steps, works, is_stub);
}

bool set_step_pattern(Layer *layer, const char *pattern) {
    for (Index i = 0; i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        if ((!i || span[-1].label != span->label) && layer->tracks.items[span->track].kind == TRACK_THREAD &&
            glob_matches(pattern, layer_text(layer, span_name(layer, span)))) {
            layer->step_pattern = layer_string(layer, text_of(pattern));
            return true;
        }
    }
    return false;
}

void choose_steps(Layer *layer) {
    bool *marks = allocate(layer->labels.count, sizeof *marks);
    char *pattern = layer->step_pattern ? copy_text(layer_text(layer, layer->step_pattern)) : NULL;
    for (Index i = 0; i < layer->labels.count; i++)
        marks[i] = pattern ? glob_matches(pattern, layer_text(layer, layer->labels.items[i].name))
                           : layer->labels.items[i].role == ROLE_STEP;
    take_steps(layer, marks, !pattern);
    if (pattern || !layer->steps.count) {
        if (!pattern)
            take_repeating_annotation(layer, marks);
        number_steps(layer);
    } else {
        number_profiler_steps(layer);
    }
    if (layer->steps.count > 1)
        drop_stubs(layer);
    free(pattern);
    free(marks);
}
