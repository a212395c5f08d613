#include "derive/savings/savings.h"

#include <math.h>

#include "base/sort.h"
#include "derive/savings/opening.h"
#include "derive/savings/study.h"

/* As the critical path has it: an op or call, else the best of the spans around. */
static Index *find_namers(const Layer *layer) {
    enum { OPS = 0, NO_NAME = NAMER_COUNT + 1 };
    Index *namers = allocate_indexes(layer->intervals.count);
    uint8_t *ranks = allocate(layer->labels.count, sizeof *ranks);
    for (Index i = 0; i < layer->labels.count; i++) {
        const Label *label = &layer->labels.items[i];
        ranks[i] = is_real_op_or_call_label(layer, label) ? OPS : OPS + 1;
        while (ranks[i] != OPS && ranks[i] < NO_NAME && !namer_tests[ranks[i] - 1](layer, label))
            ranks[i]++;
    }
    for (Index i = 0; i < layer->intervals.count; i++) {
        Index around = layer->nesting.items[i].parent < i ? namers[layer->nesting.items[i].parent] : NO_INDEX;
        uint8_t own = ranks[layer->intervals.items[i].label];
        namers[i] =
            own < NO_NAME && (around == NO_INDEX || own <= ranks[layer->intervals.items[around].label]) ? i : around;
    }
    free(ranks);
    return namers;
}

static void begin_study(Study *study) {
    const Layer *layer = study->layer;
    const Timetable *table = &study->table;
    study->baseline = find_baseline(table);
    int64_t from_ns = steady_period(&table->steps, table->first_ns, table->last_ns).from_ns;
    int64_t to_ns = table->steps.list.count ? INT64_MIN : INT64_MAX;
    for (Index i = 0; i < table->steps.list.count; i++) {
        study->steps += !table->steps.list.items[i].is_warm_up;
        to_ns = larger(to_ns, table->steps.list.items[i].end_ns);
    }
    study->steps = fmax(1, study->steps);
    study->steady_ns =
        study->baseline.steps ? study->steps * study->baseline.ns : (double)time_between(from_ns, table->last_ns);
    study->is_steady = allocate(layer->intervals.count, sizeof *study->is_steady);
    for (Index i = 0; i < layer->intervals.count; i++)
        study->is_steady[i] =
            span_end(&layer->intervals.items[i]) > from_ns && layer->intervals.items[i].start_ns < to_ns;
    study->namers = find_namers(layer);
    study->frames = has_label(layer, is_own_frame_label) ? find_enclosing(layer, is_own_frame_label)
                                                         : allocate_indexes(layer->intervals.count);
    study->is_fused = allocate(layer->launches.count, sizeof *study->is_fused);
}

/* With no steps to measure, warm-up must keep its length. */
static void apply_remedy(const Study *study, const Remedy *remedy, Pace *pace) {
    const Layer *layer = study->layer;
    remedy->apply(study, remedy, pace);
    if (study->baseline.steps || study->table.steps.steady_from_ns == INT64_MIN)
        return;
    for (Index i = 0; i < layer->intervals.count; i++)
        pace->intervals[i] = study->is_steady[i] ? pace->intervals[i] : 1;
    for (Index i = 0; i < layer->launches.count; i++)
        pace->launches[i] = is_steady_launch(study, &layer->launches.items[i]) ? pace->launches[i] : 1;
}

static Prediction try_remedies(const Study *study, const Remedy *remedies, Index count, bool with_path) {
    Pace pace = recorded_pace(study->layer);
    for (Index i = 0; i < count; i++)
        apply_remedy(study, &remedies[i], &pace);
    Prediction prediction = replay(&study->baseline, &pace, with_path);
    pace_free(&pace);
    return prediction;
}

static double saving_of(Prediction prediction) {
    return (double)(prediction.before_ns - prediction.after_ns);
}

/* For the largest: the category that would then have most of the path, if it has not now. */
static void find_next_limit(Study *study) {
    Remedy *largest = study->remedies.items;
    for (Index i = 1; i < study->remedies.count; i++)
        largest = study->remedies.items[i].saving_ns > largest->saving_ns ? &study->remedies.items[i] : largest;
    if (!study->remedies.count)
        return;
    Prediction prediction = try_remedies(study, largest, 1, true);
    double all_ns = 0;
    for (int i = 0; i < PATH_CATEGORY_COUNT; i++)
        all_ns += (double)prediction.path_ns[i];
    for (PathCategory i = 0; i < PATH_UNRECORDED && saving_of(prediction) <= 1.3 * largest->saving_ns; i++)
        if ((double)prediction.path_ns[i] > 0.6 * all_ns && share_of_category(study, i) < 0.5)
            largest->next_limit = path_category_names[i];
}

static void try_alone(const Study *study, Remedy *remedy) {
    remedy->whole_ns = study->steady_ns / study->steps;
    remedy->is_per_step = study->baseline.steps;
    remedy->saving_ns = fmin(saving_of(try_remedies(study, remedy, 1, false)), remedy->most * remedy->whole_ns);
}

static int in_order_of_claims(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Remedy *a = first, *b = second;
    return a->is_general != b->is_general ? ORDER(a->is_general, b->is_general) : ORDER(b->saving_ns, a->saving_ns);
}

/* Each gets no more than is left of what it and those before it save together, so that none claim the same time. */
static void share_out(Study *study) {
    Remedy *remedies = study->remedies.items;
    double claimed_ns = 0;
    Index kept = 0;
    for (Index i = 0; i < study->remedies.count; i++) {
        Remedy remedy = remedies[i];
        remedies[kept] = remedy;
        if (kept && remedy.saving_ns >= LEAST_SHARE * remedy.whole_ns)
            remedy.saving_ns =
                fmin(remedy.saving_ns, saving_of(try_remedies(study, remedies, kept + 1, false)) - claimed_ns);
        if (remedy.saving_ns > 0 && remedy.saving_ns >= LEAST_SHARE * remedy.whole_ns) {
            claimed_ns += remedy.saving_ns;
            remedies[kept++] = remedy;
        }
    }
    study->remedies.count = kept;
}

static Cell rounded_cell(double ns) {
    return cell_integer(llround(fmin(ns, (double)TIME_LIMIT_NS)));
}

static void saving_row(RowSource *w, Index i, Row *row) {
    const Remedy *remedy = row_item(w, i);
    put(row, "rule", cell_string(remedy->rule));
    put(row, "variant", cell_string(remedy->variant));
    put(row, "subject", cell_text(name_text(w->layer, remedy->subject)));
    put(row, "detail", string_cell(w, remedy->detail));
    put(row, "count", cell_integer(llround(ceil(remedy->count - 0.49))));
    put(row, "saving_ns", rounded_cell(remedy->saving_ns));
    put(row, "whole_ns", rounded_cell(remedy->whole_ns));
    put(row, "per", cell_string(remedy->is_per_step ? "step" : NULL));
    put(row, "next_limit", cell_string(remedy->next_limit));
}

static int largest_first(const void *first, const void *second, const void *unused) {
    (void)unused;
    return ORDER(((const PathShare *)second)->all, ((const PathShare *)first)->all);
}

static void make_parts_of_one(PathShares *shares) {
    double all_ns = 0;
    for (Index i = 0; i < shares->count; i++)
        all_ns += shares->items[i].all;
    for (Index i = 0; i < shares->count; i++) {
        shares->items[i].all /= all_ns;
        shares->items[i].brief /= all_ns;
    }
    SORT(*shares, largest_first, NULL);
}

static void run_study(Study *study, Graph *graph) {
    static void (*const rules[])(Study *) = {propose_input,       propose_communication,   propose_syncs,
                                             propose_allocations, propose_pageable_copies, propose_fusion,
                                             propose_names};
    if (!timetable_build(graph, &study->table))
        return;
    begin_study(study);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i](study);
    for (Index i = 0; i < study->remedies.count; i++)
        try_alone(study, &study->remedies.items[i]);
    SORT(study->remedies, in_order_of_claims, NULL);
    share_out(study);
    find_next_limit(study);
    baseline_free(&study->baseline);
    timetable_free(&study->table);
    FREE_ALL(study->is_steady, study->namers, study->frames, study->is_fused);
}

Rows find_savings(Layer *layer, Graph *graph, const StepTimes *steps, Period steady, const PathNames *names,
                  PathShares *shares) {
    Study study = {.layer = layer, .names = names, .shares = shares};
    Layer opening;
    make_parts_of_one(shares);
    if (!cut_opening(layer, steps, steady.from_ns, &opening)) {
        run_study(&study, graph);
        return ROWS(study.remedies, saving_row);
    }
    Graph of_opening;
    graph_build(study.layer = &opening, &of_opening);
    run_study(&study, &of_opening);
    graph_free(&of_opening);
    opening_free(&opening);
    Index counted;
    double whole_ns = steps->list.count ? mean_step_length(steps, steps->list.count, &counted)
                                        : (double)time_between(steady.from_ns, steady.to_ns);
    for (Index i = 0; i < study.remedies.count; i++) {
        Remedy *remedy = &study.remedies.items[i];
        remedy->saving_ns *= whole_ns / remedy->whole_ns;
        if (!steps->list.count) /* An estimate must not look like a count. */
            remedy->count = in_digits(remedy->count * whole_ns / remedy->whole_ns, 2);
        remedy->whole_ns = whole_ns;
    }
    return ROWS(study.remedies, saving_row);
}
