#include "import/stalls/speaker.h"

static void finish_kernel_stack(Layer *layer, Speaker *speaker) {
    if (speaker->kernel_frames.count && speaker->kernel_stacks.items)
        LAST(speaker->kernel_stacks).stack =
            layer_stack(layer, speaker->kernel_frames.items, speaker->kernel_frames.count);
    speaker->kernel_frames.count = 0;
}

void start_kernel_stack(Layer *layer, Speaker *speaker, int64_t line) {
    finish_kernel_stack(layer, speaker);
    PUSH(speaker->kernel_stacks, (KernelStack){line, NO_INDEX});
}

/* Several kernel callstacks in a row belong to as many reports before them, in their order. */
static void hand_out_kernel_stacks(Layer *layer, Speaker *speaker) {
    Index stacks = speaker->kernel_stacks.count, reports = speaker->recent_reports.count;
    finish_kernel_stack(layer, speaker);
    for (Index i = 0, first = reports > stacks ? reports - stacks : 0; i < stacks; i++) {
        KernelStack kernel = speaker->kernel_stacks.items[i];
        if (i < reports)
            layer->stall_reports.items[speaker->recent_reports.items[first + i]].kernel_stack = kernel.stack;
        else if (kernel.stack != NO_INDEX)
            notes_add(&layer->notes, NOTE_UNMATCHED_STACK, 1, AT_LINE(kernel.line), NO_TEXT);
    }
    speaker->recent_reports.count = stacks ? 0 : reports;
    speaker->kernel_stacks.count = 0;
}

void finish_report(Layer *layer, Speaker *speaker) {
    if (speaker->phase == NO_REPORT)
        return;
    StallReport *report = &layer->stall_reports.items[speaker->report];
    decoded_apply(&speaker->decoded, layer, &speaker->frames);
    report->stack = layer_stack(layer, speaker->frames.items, speaker->frames.count);
    if (!speaker->frames.count)
        notes_add(&layer->notes, NOTE_NO_FRAMES, 1, AT_LINE(report->line), NO_TEXT);
    hand_out_kernel_stacks(layer, speaker);
    speaker->frames.count = 0;
    speaker->phase = NO_REPORT;
}

void speaker_free(Speaker *speaker) {
    free(speaker->frames.items);
    free(speaker->kernel_frames.items);
    free(speaker->recent_reports.items);
    free(speaker->kernel_stacks.items);
    decoded_free(&speaker->decoded);
    buffer_free(&speaker->tag);
}
