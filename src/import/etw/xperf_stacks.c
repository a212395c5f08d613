#include "import/etw/xperf_stacks.h"

#include "base/sort.h"

enum { MOST_CANDIDATES = 1024 }; /* Stacks of one time and thread. */

static void finish_stack(DumpStacks *dump) {
    if (dump->frames.count && dump->stacks.items)
        LAST(dump->stacks).stack = layer_stack(dump->scratch, dump->frames.items, dump->frames.count);
    dump->frames.count = 0;
}

void add_stack_row(DumpStacks *dump, StackRows rows, Index frame) {
    const StackRows *open = dump->frames.count ? &LAST(dump->stacks) : NULL;
    if (!open || open->time_ns != rows.time_ns || open->tid != rows.tid ||
        open->first_number + dump->frames.count != rows.first_number) {
        finish_stack(dump);
        PUSH(dump->stacks, rows);
    }
    PUSH(dump->frames, frame);
}

static int by_time_and_thread(const void *first, const void *second, const void *unused) {
    (void)unused;
    const StackRows *a = first, *b = second;
    return a->time_ns != b->time_ns ? ORDER(a->time_ns, b->time_ns) : ORDER(a->tid, b->tid);
}

static StringId leaf_symbol(const DumpStacks *dump, const StackRows *rows) {
    return dump->scratch->frames.items[stack_frame(dump->scratch, rows->stack, 0)].symbol;
}

/* Several events may share a time and thread. The sample's stack starts at its own function, if one does. */
static Index choose_stack(const DumpStacks *dump, const StackRows *key, StringId symbol) {
    Index end = COUNT_UP_TO(dump->stacks, key, by_time_and_thread, NULL), chosen = NO_INDEX;
    bool chosen_fits = false;
    for (Index i = end;
         i-- > 0 && end - i <= MOST_CANDIDATES && by_time_and_thread(&dump->stacks.items[i], key, NULL) == 0;) {
        bool fits = dump->stacks.items[i].first_number == 1 && leaf_symbol(dump, &dump->stacks.items[i]) == symbol;
        if (fits || !chosen_fits)
            chosen = i;
        chosen_fits |= fits;
    }
    return chosen;
}

/* Adds the rows at `at`, and those that go on with their numbering. */
static void add_fragment(DumpStacks *dump, const StackRows *key, Index at) {
    for (int64_t number = 0; at < dump->stacks.count; at++) {
        StackRows *rows = &dump->stacks.items[at];
        if (by_time_and_thread(rows, key, NULL) != 0 || rows->first_number <= number)
            break;
        rows->is_used = true;
        number = rows->first_number;
        for (Index i = 0; i < stack_depth(dump->scratch, rows->stack); i++)
            PUSH(dump->frames, stack_frame(dump->scratch, rows->stack, i));
    }
}

static bool is_in_kernel(const DumpStacks *dump, Index frame) {
    return dump->scratch->frames.items[frame].address >= dump->kernel_start;
}

static Index find_user_half(const DumpStacks *dump, const StackRows *key) {
    Index end = COUNT_UP_TO(dump->stacks, key, by_time_and_thread, NULL), found = NO_INDEX;
    for (Index i = end;
         i-- > 0 && end - i <= MOST_CANDIDATES && by_time_and_thread(&dump->stacks.items[i], key, NULL) == 0;)
        if (dump->stacks.items[i].first_number == 1 &&
            !is_in_kernel(dump, stack_frame(dump->scratch, dump->stacks.items[i].stack, 0)))
            found = i;
    return found;
}

static Index stack_of_sample(DumpStacks *dump, const StackRows *key, Index own_frame) {
    StringId symbol = dump->scratch->frames.items[own_frame].symbol;
    Index at = dump->stacks.count ? choose_stack(dump, key, symbol) : NO_INDEX;
    dump->frames.count = 0;
    if (at == NO_INDEX || leaf_symbol(dump, &dump->stacks.items[at]) != symbol)
        PUSH(dump->frames, own_frame);
    add_fragment(dump, key, at);
    if (at != NO_INDEX && dump->frames.items && is_in_kernel(dump, LAST(dump->frames)))
        add_fragment(dump, key, find_user_half(dump, key));
    return layer_stack(dump->scratch, dump->frames.items, dump->frames.count);
}

void match_stacks(DumpStacks *dump, Layer *layer) {
    finish_stack(dump);
    SORT(dump->stacks, by_time_and_thread, NULL);
    StackCopier copier = {.from = dump->scratch, .to = layer};
    for (Index i = 0; i < layer->samples.count; i++) {
        Sample *sample = &layer->samples.items[i];
        StackRows key = {.time_ns = sample->time};
        parse_integer(layer_text(layer, layer->tracks.items[sample->track].tid), &key.tid);
        sample->stack = copy_stack(&copier, stack_of_sample(dump, &key, sample->stack));
    }
    for (Index i = 0; i < dump->stacks.count; i++)
        if (!dump->stacks.items[i].is_used)
            notes_add(&layer->notes, NOTE_UNMATCHED_STACK, 1, AT_LINE(dump->stacks.items[i].line), NO_TEXT);
    const Note *invalid = &dump->scratch->notes.kinds[NOTE_INVALID_TEXT];
    notes_add(&layer->notes, NOTE_INVALID_TEXT, invalid->count, invalid->first, NO_TEXT);
    free(copier.copies.items);
}

void dump_stacks_free(DumpStacks *dump) {
    layer_free(dump->scratch);
    free(dump->stacks.items);
    free(dump->frames.items);
}
