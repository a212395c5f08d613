#include "import/chrome/trace.h"

#include <stdio.h>

#include "base/utf8.h"
#include "import/chrome/devices.h"
#include "import/chrome/merged.h"
#include "import/chrome/pairing.h"
#include "import/chrome/producers.h"
#include "import/chrome/profiles.h"
#include "import/chrome/roles.h"
#include "import/chrome/samples.h"
#include "import/chrome/threads.h"
#include "import/chrome/times.h"
#include "layer/arguments.h"

enum { LARGEST_METADATA = 16 << 20, NOT_ENDED_NS = -1000 };

/* What a launch, op or call carries beyond its span. */
typedef struct {
    int64_t correlation, external_id;
    Index shape;
} Details;

/* What an event shares with its model. Each is NO_INDEX until one of them needs it. */
typedef struct {
    Index thread, label, argument_set, launch_shape;
} Shared;

struct Trace {
    Layer *layer;
    const Events *events;
    const Event *event;
    VECTOR(Shared) shared_by_model;
    Shared *shared;
    Threads threads;
    VECTOR(TrackKind) label_track_kinds;
    Marks marks, endless; /* The latter are complete events that lack a duration. */
    VECTOR(Details) mark_details;
    Indexes unclosed;
    Pieces profile_pieces;
    Sampling sampling;
    Interner async_groups, skipped_phases;
    Index async_group; /* Of the last async track made. */
    Buffer scratch;
};

Trace *trace_new(Layer *layer) {
    Trace *trace = allocate(1, sizeof *trace);
    trace->layer = trace->threads.layer = layer;
    trace->sampling.threads = &trace->threads;
    trace->async_group = NO_INDEX;
    return trace;
}

static Text field(const Trace *trace, TextField which) {
    return event_text(trace->events, trace->event, which);
}

static Index read_thread(Trace *trace) {
    if (trace->shared->thread == NO_INDEX)
        trace->shared->thread = threads_find(&trace->threads, field(trace, TEXT_PID), field(trace, TEXT_TID));
    return trace->shared->thread;
}

static Index find_label(Trace *trace, Text category, Text name) {
    Layer *layer = trace->layer;
    StringId category_id = layer_string(layer, category);
    Index label = layer_label(layer, category_id, layer_string(layer, name.bytes ? name : TEXT("")));
    if (label == trace->label_track_kinds.count) {
        layer->labels.items[label].role = role_of(category, name);
        if (text_is(category, "gpu_op"))
            layer_used_rule(layer, "producer");
        PUSH(trace->label_track_kinds, track_kind_of(category, layer->labels.items[label].role));
    }
    return label;
}

static Arguments read_arguments(Trace *trace) {
    Layer *layer = trace->layer;
    if (trace->shared->argument_set != NO_INDEX)
        return layer_arguments_in_set(layer, trace->shared->argument_set, field(trace, TEXT_VALUES));
    Index known = layer->argument_sets.count;
    Arguments arguments = layer_arguments(layer, field(trace, TEXT_ARGUMENTS), field(trace, TEXT_VALUES));
    if (arguments.set == known) {
        layer->argument_sets.items[known].input_shapes = layer_string(layer, field(trace, TEXT_SHAPES));
        layer->argument_sets.items[known].module_path = layer_string(layer, field(trace, TEXT_MODULE));
    }
    trace->shared->argument_set = arguments.set;
    return arguments;
}

static Details read_details(Trace *trace, Index label) {
    const int64_t *numbers = trace->event->numbers;
    Details details = {numbers[NUMBER_CORRELATION], numbers[NUMBER_EXTERNAL_ID], NO_INDEX};
    if (!role_is_launch(trace->layer->labels.items[label].role))
        return details;
    if (details.correlation == 0) {
        details.correlation = NO_NUMBER;
        layer_note(trace->layer, NOTE_ZERO_CORRELATION, NO_TEXT);
    }
    LaunchShape shape = {.bytes = numbers[NUMBER_BYTES]};
    memcpy(shape.grid, &numbers[NUMBER_GRID], sizeof shape.grid);
    memcpy(shape.block, &numbers[NUMBER_BLOCK], sizeof shape.block);
    Launch like = {.shape = trace->shared->launch_shape};
    if (like.shape == NO_INDEX) {
        shape.device = identifier(trace->layer, field(trace, field(trace, TEXT_DEVICE).bytes ? TEXT_DEVICE : TEXT_PID));
        shape.stream = identifier(trace->layer, field(trace, TEXT_STREAM));
    } else {
        LaunchShape known = launch_shape(trace->layer, &like);
        shape.device = known.device;
        shape.stream = known.stream;
    }
    trace->shared->launch_shape = details.shape = intern(&trace->layer->launch_shapes, KEY(shape));
    return details;
}

static StringId read_id(Trace *trace) {
    if (!field(trace, TEXT_LOCAL_ID).bytes)
        return layer_string(trace->layer, field(trace, TEXT_ID));
    trace->scratch.length = 0;
    buffer_add(&trace->scratch, field(trace, TEXT_PID));
    buffer_add_byte(&trace->scratch, ':');
    buffer_add(&trace->scratch, field(trace, TEXT_LOCAL_ID));
    return layer_string(trace->layer, buffer_text(&trace->scratch));
}

static void add_span(Trace *trace, Span span, Index thread, Details details) {
    Layer *layer = trace->layer;
    Role role = span_role(layer, &span);
    span.track = threads_track(&trace->threads, thread, trace->label_track_kinds.items[span.label]);
    if (role_is_launch(role)) {
        PUSH(layer->launches, (Launch){.span = span,
                                       .correlation = details.correlation,
                                       .external_id = details.external_id,
                                       .shape = details.shape});
        return;
    }
    if (role_is_call(role) && details.correlation != NO_NUMBER)
        PUSH(layer->call_correlations, (Link){details.correlation, layer->intervals.count, 0});
    if (role_is_op(role) && details.external_id != NO_NUMBER)
        PUSH(layer->op_external_ids, (Link){details.external_id, layer->intervals.count, 0});
    PUSH(layer->intervals, span);
}

static Mark read_mark(Trace *trace, Index label, bool is_begin) {
    Mark mark = {.time_ns = trace->event->numbers[NUMBER_TIME],
                 .offset = trace->event->offset,
                 .label = label,
                 .arguments = read_arguments(trace),
                 .details = NO_INDEX,
                 .is_begin = is_begin};
    mark.group = mark.thread = read_thread(trace);
    if (is_begin && trace->layer->labels.items[label].role != ROLE_PLAIN) {
        mark.details = trace->mark_details.count;
        PUSH(trace->mark_details, read_details(trace, label));
    }
    return mark;
}

static Index plain_label(Trace *trace, Index label) {
    Index plain = layer_plain_label(trace->layer, label);
    if (plain == trace->label_track_kinds.count)
        PUSH(trace->label_track_kinds, TRACK_THREAD);
    return plain;
}

static void add_async_mark(Trace *trace, Index label, bool is_begin) {
    Mark mark = read_mark(trace, plain_label(trace, label), is_begin);
    StringId key[] = {trace->layer->labels.items[label].category, read_id(trace)};
    mark.group = intern(&trace->async_groups, KEY(key));
    mark.is_async = true;
    PUSH(trace->marks, mark);
}

/* Until trace_finish, a point's `track` holds its thread. */
static Point read_point(Trace *trace, Index label, char phase) {
    Text scope = field(trace, TEXT_SCOPE);
    Point point = {.time_ns = trace->event->numbers[NUMBER_TIME],
                   .label = label,
                   .arguments = read_arguments(trace),
                   .phase = phase};
    point.track = read_thread(trace);
    point.id = read_id(trace);
    if (scope.length == 1 && is_letter(scope.bytes[0]))
        point.scope = scope.bytes[0];
    return point;
}

/* The newer way to write a flow: as fields of the spans that it passes through. Viewers match the ends of a flow by
 * category and name too, so it cannot take those of its spans. */
static void add_bound_flow(Trace *trace) {
    bool in = trace->event->numbers[NUMBER_FLOW_IN] == 1, out = trace->event->numbers[NUMBER_FLOW_OUT] == 1;

    if (!field(trace, TEXT_BIND_ID).bytes || !(in || out))
        return;
    Point flow = {trace->event->numbers[NUMBER_TIME],
                  read_thread(trace),
                  find_label(trace, TEXT("bind_id"), TEXT("flow")),
                  NO_ARGUMENTS,
                  0,
                  (char)(!in   ? 's'
                         : out ? 't'
                               : 'f'),
                  'e'};
    flow.id = layer_string(trace->layer, field(trace, TEXT_BIND_ID));
    PUSH(trace->layer->flows, flow);
}

static void add_complete_event(Trace *trace, Index label) {
    Layer *layer = trace->layer;
    Span span = {.start_ns = trace->event->numbers[NUMBER_TIME],
                 .duration_ns = trace->event->numbers[NUMBER_DURATION],
                 .label = label};
    if (span.duration_ns == NO_NUMBER || span.duration_ns == NOT_ENDED_NS) {
        layer_cover(layer, span.start_ns, span.start_ns);
        PUSH(trace->endless, read_mark(trace, label, true));
        return;
    }
    if (span.duration_ns < 0) {
        span.duration_ns = 0;
        layer_note(layer, NOTE_NEGATIVE_LENGTH, NO_TEXT);
    }

    if (!span.start_ns && !span.duration_ns && role_is_launch(span_role(layer, &span))) {
        span.start_ns = NO_NUMBER;
        layer_note(layer, NOTE_LOST_LAUNCH_TIME, NO_TEXT);
    }
    layer_cover(layer, span.start_ns, span_end(&span));
    span.arguments = read_arguments(trace);
    Index thread = read_thread(trace);
    add_span(trace, span, thread, read_details(trace, label));
}

static void add_metadata_event(Trace *trace) {
    Text what = field(trace, TEXT_NAME);
    if (text_is(what, "process_name")) {
        threads_name_process(&trace->threads, field(trace, TEXT_PID),
                             layer_string(trace->layer, field(trace, TEXT_GIVEN_NAME)));
    } else if (text_is(what, "thread_name")) {
        Index thread = read_thread(trace);
        trace->threads.list.items[thread].name = layer_string(trace->layer, field(trace, TEXT_GIVEN_NAME));
    }
}

/* NO_INDEX for an event that is left out. */
static Index read_label(Trace *trace) {
    if (trace->shared->label != NO_INDEX || text_is(field(trace, TEXT_CATEGORY), NAMED_OP_CATEGORY))
        return trace->shared->label;
    Text name = without_length(field(trace, TEXT_NAME));
    if (name.length != field(trace, TEXT_NAME).length)
        layer_used_rule(trace->layer, "producer");
    return trace->shared->label = find_label(trace, field(trace, TEXT_CATEGORY), name);
}

static void add_timed_event(Trace *trace, char phase) {
    Layer *layer = trace->layer;
    Index label = read_label(trace);
    if (label == NO_INDEX)
        return;
    if (phase == 'X')
        add_complete_event(trace, label);
    else if (phase == 'B' || phase == 'E')
        PUSH(trace->marks, read_mark(trace, label, phase == 'B'));
    else if (strchr("beSF", phase))
        add_async_mark(trace, label, phase == 'b' || phase == 'S');
    else if (phase == 'i' || phase == 'I')
        PUSH(layer->instants, read_point(trace, label, 'i'));
    else if (phase == 'C')
        PUSH(layer->counters, read_point(trace, label, phase));
    else
        PUSH(layer->flows, read_point(trace, label, phase));
    add_bound_flow(trace);
    if (field(trace, TEXT_STACK_FRAME).bytes)
        layer_note(layer, NOTE_UNMATCHED_STACK, TEXT("the sf of an event"));
}

static void note_phase(Trace *trace, Text phase) {
    char *detail = trace->layer->notes.kinds[NOTE_OTHER_PHASE].detail;
    Index known = interner_count(&trace->skipped_phases);
    size_t used = strlen(detail), room = sizeof trace->layer->notes.kinds->detail - used;
    layer_note(trace->layer, NOTE_OTHER_PHASE, phase);
    if (room > phase.length + strlen(", ") && intern(&trace->skipped_phases, phase) == known && known &&
        utf8_is_valid(phase))
        snprintf(detail + used, room, ", %.*s", QUOTED(phase));
}

static void add_profile_piece(Trace *trace, PieceKind kind) {
    Piece piece = {.kind = kind, .time_ns = trace->event->numbers[NUMBER_TIME], .offset = trace->event->offset};
    piece.thread = read_thread(trace);
    piece.pid = trace->threads.list.items[piece.thread].pid;
    piece.id = read_id(trace);
    add_piece(trace->layer, &trace->profile_pieces, piece, field(trace, TEXT_ARGUMENTS));
}

static void add_event(Trace *trace) {
    Layer *layer = trace->layer;
    Text phase = field(trace, TEXT_PHASE);
    int64_t time_ns = trace->event->numbers[NUMBER_TIME];
    layer->place = AT_BYTE(trace->event->offset);
    if (text_is(phase, "M")) {
        add_metadata_event(trace);
        return;
    }
    if (!text_is(phase, "X"))
        layer_cover(layer, time_ns, time_ns);
    PieceKind piece = piece_kind(phase, field(trace, TEXT_NAME));
    if (piece)
        add_profile_piece(trace, piece);
    if (piece && piece != PIECE_WHOLE) /* That one is an instant too. */
        return;
    if (text_is(phase, "P") && field(trace, TEXT_STACK_FRAME).bytes)
        sampling_add_event(&trace->sampling, read_thread(trace), time_ns, field(trace, TEXT_STACK_FRAME));
    else if (phase.length != 1 || !phase.bytes[0] || !strchr("XBEbeSFiICstf", phase.bytes[0]))
        note_phase(trace, phase);
    else if (time_ns == NO_NUMBER)
        layer_note(layer, NOTE_NO_TIME, NO_TEXT);
    else
        add_timed_event(trace, phase.bytes[0]);
}

void trace_add_batch(Trace *trace, const Batch *batch) {
    Layer *layer = trace->layer;
    for (int kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        const Note *note = &batch->notes.kinds[kind];
        notes_add(&layer->notes, (NoteKind)kind, note->count, note->first, text_of(note->detail));
    }
    if (batch->has_rank)
        layer->rank = batch->rank;
    Text members = buffer_text(&batch->metadata);
    if (!utf8_is_valid(members))
        notes_add(&layer->notes, NOTE_INVALID_TEXT, 1, (Place){0}, NO_TEXT);
    if (layer->metadata.length < LARGEST_METADATA)
        utf8_add_valid(&layer->metadata, members);
    else if (members.length)
        notes_add(&layer->notes, NOTE_LARGE_KEY, 1, (Place){0}, NO_TEXT);
    layer->place = (Place){0};
    sampling_add_frames(&trace->sampling, buffer_text(&batch->lists[LIST_FRAMES]));
    sampling_add_samples(&trace->sampling, buffer_text(&batch->lists[LIST_SAMPLES]));
    trace->events = &batch->events;
    trace->shared_by_model.count = 0;
    for (Index i = 0; i < batch->events.list.count; i++) {
        trace->event = &batch->events.list.items[i];
        PUSH(trace->shared_by_model, (Shared){NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX});
        trace->shared = &trace->shared_by_model.items[trace->event->model == NO_INDEX ? i : trace->event->model];
        add_event(trace);
    }
}

/* One track for each category and id, named after its earliest span. */
static void add_async_span(Trace *trace, const Mark *begin, Span span) {
    Layer *layer = trace->layer;
    if (begin->group != trace->async_group) {
        trace->async_group = begin->group;
        PUSH(layer->tracks, (Track){.kind = TRACK_ASYNC,
                                    .pid = trace->threads.list.items[begin->thread].pid,
                                    .name = layer->labels.items[begin->label].name});
    }
    span.track = layer->tracks.count - 1;
    PUSH(layer->intervals, span);
}

static void add_pair(void *context, const Mark *begin, const Mark *end) {
    Trace *trace = context;
    Layer *layer = trace->layer;
    layer->place = AT_BYTE(begin->offset);
    if (!end)
        layer_note(layer, NOTE_UNCLOSED_SPAN, NO_TEXT);
    int64_t end_ns = end ? end->time_ns : layer->end_ns;
    Span span = {.start_ns = begin->time_ns,
                 .duration_ns = smaller(end_ns, begin->time_ns + TIME_LIMIT_NS) - begin->time_ns,
                 .label = begin->label,
                 .arguments = layer_join_arguments(layer, begin->arguments, end ? end->arguments : NO_ARGUMENTS)};
    if (!end && !role_is_launch(span_role(layer, &span)))
        PUSH(trace->unclosed, layer->intervals.count);

    if (begin->is_async)
        add_async_span(trace, begin, span);
    else
        add_span(trace, span, begin->thread,
                 begin->details == NO_INDEX ? (Details){0} : trace->mark_details.items[begin->details]);
}

static void record_rules(Layer *layer) {
    static const NoteKind mended[] = {NOTE_UNCLOSED_SPAN,    NOTE_NEGATIVE_LENGTH, NOTE_LOST_TIME, NOTE_FALSE_END,
                                      NOTE_LOST_LAUNCH_TIME, NOTE_UNMATCHED_END,   NOTE_NO_TIME};
    for (size_t i = 0; i < COUNT_OF(mended); i++)
        if (layer->notes.kinds[mended[i]].count)
            layer_used_rule(layer, "mended_times");
    if (layer->samples.count)
        layer_used_rule(layer, "profiles");
}

bool trace_finish(Trace *trace, Reading *reading) {
    Layer *layer = trace->layer;
    for (Index i = 0; i < trace->endless.count; i++)
        add_pair(trace, &trace->endless.items[i], NULL);
    pair_marks(layer, &trace->marks, add_pair, trace);
    if (!add_profiles(reading, &trace->profile_pieces, &trace->threads) || !sampling_finish(&trace->sampling, reading))
        return false;
    Points *kinds[] = {&layer->instants, &layer->counters, &layer->flows};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (Index i = 0; i < kinds[kind]->count; i++)
            kinds[kind]->items[i].track = threads_any_track(&trace->threads, kinds[kind]->items[i].track);
    threads_name_tracks(&trace->threads);
    layer->place = (Place){0};
    end_unclosed_spans(layer, &trace->unclosed);
    keep_devices_apart(layer, 0, separate_merged_ranks(layer));
    keep_streams_apart(layer);
    apply_producers(layer);
    mend_times(layer);
    mark_idle_tracks(layer);
    record_rules(layer);
    layer->metadata.length -= layer->metadata.length > 0; /* The last comma. */
    return true;
}

void trace_free(Trace *trace) {
    threads_free(&trace->threads);
    free(trace->label_track_kinds.items);
    free(trace->shared_by_model.items);
    free(trace->marks.items);
    free(trace->endless.items);
    free(trace->mark_details.items);
    free(trace->unclosed.items);
    pieces_free(&trace->profile_pieces);
    sampling_free(&trace->sampling);
    interner_free(&trace->async_groups);
    interner_free(&trace->skipped_phases);
    buffer_free(&trace->scratch);
    free(trace);
}
