#include "import/databases/activity.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/sort.h"
#include "import/naming.h"
#include "layer/arguments.h"

#define CORRELATION_HOLE "\"correlation\":\x01"

static uint32_t scope_of(Activity *activity, Owner owner) {
    return intern(&activity->processes, KEY(owner.process));
}

static Index find_track(Activity *activity, TrackKind kind, Owner owner, int64_t device) {
    Layer *layer = activity->layer;
    int64_t key[] = {kind, owner.process, owner.pid, owner.tid, device};
    Index index = intern(&activity->track_keys, KEY(key));
    if (index < layer->tracks.count)
        return index;
    Track track = {.kind = kind, .pid = layer_number(layer, owner.pid)};
    track.tid = layer_number(layer, owner.tid);
    if (kind == TRACK_GPU) {
        Buffer name = {0};
        buffer_printf(&name, "GPU %" PRId64 " stream %" PRId64, device, owner.tid);
        track.name = layer_string(layer, buffer_text(&name));
        buffer_free(&name);
    }
    PUSH(layer->tracks, track);
    return index;
}

Index activity_thread(Activity *activity, Owner owner) {
    return find_track(activity, TRACK_THREAD, owner, 0);
}

Index activity_async_track(Activity *activity, Owner owner) {
    return find_track(activity, TRACK_ASYNC, owner, 0);
}

Index activity_find_thread(const Activity *activity, Owner owner) {
    int64_t key[] = {TRACK_THREAD, owner.process, owner.pid, owner.tid, 0};
    return interner_find(&activity->track_keys, KEY(key));
}

Index activity_label(Activity *activity, const char *category, StringId name, Role role) {
    Layer *layer = activity->layer;
    uintptr_t key[] = {(uintptr_t)category, name};
    Index index = intern(&activity->label_keys, KEY(key));
    if (index >= activity->labels.count) {
        name = name ? name : layer_string(layer, TEXT(""));
        PUSH(activity->labels, layer_label(layer, layer_string(layer, text_of(category)), name));
        layer->labels.items[LAST(activity->labels)].role = narrow_role(role, layer_text(layer, name));
    }
    return activity->labels.items[index];
}

static bool fits_a_hole(int64_t correlation) {
    return correlation >= 0 && correlation <= 999999999999999999;
}

static Arguments with_correlation(Activity *activity, Text template, int64_t correlation) {
    activity->values.length = 0;
    if (fits_a_hole(correlation)) {
        buffer_add_integer(&activity->values, correlation);
        buffer_add_byte(&activity->values, ',');
    }
    return layer_arguments(activity->layer, template, buffer_text(&activity->values));
}

/* The arguments repeat what the columns have, so that an exported trace has it too. */
static Index find_shape(Activity *activity, Work work, bool has_correlation) {
    Layer *layer = activity->layer;
    struct {
        Work work;
        int64_t has_correlation;
    } key = {work, has_correlation};
    Index index = intern(&activity->shape_keys, KEY(key));
    if (index < activity->shapes.count)
        return index;
    LaunchShape shape = {.bytes = work.bytes, .device = layer_number(layer, work.device)};
    shape.stream = layer_number(layer, work.stream);
    memcpy(shape.grid, work.grid, sizeof shape.grid);
    memcpy(shape.block, work.block, sizeof shape.block);
    PUSH(activity->shapes, intern(&layer->launch_shapes, KEY(shape)));
    Buffer *out = &activity->template;
    out->length = 0;
    buffer_printf(out, "{\"device\":%" PRId64 ",\"stream\":%" PRId64 "%s", work.device, work.stream,
                  has_correlation ? "," CORRELATION_HOLE : "");
    for (int is_block = 0; is_block < 2; is_block++) {
        const int64_t *sizes = is_block ? work.block : work.grid;
        if (sizes[0] != NO_NUMBER)
            buffer_printf(out, ",\"%s\":[%" PRId64 ",%" PRId64 ",%" PRId64 "]", is_block ? "block" : "grid", sizes[0],
                          larger(0, sizes[1]), larger(0, sizes[2]));
    }
    json_add_optional(out, "bytes", cell_integer(work.bytes));
    buffer_add_byte(out, '}');
    PUSH(activity->templates, layer_string(layer, buffer_text(out)));
    return index;
}

/* A range's id must not equal the correlation, or it would pass for a mere copy of it. */
static int64_t range_id(int64_t correlation) {
    return correlation >= 0 && correlation < NO_INDEX ? made_up_id((Index)correlation) : NO_NUMBER;
}

void activity_launch(Activity *activity, Span span, Owner owner, Role role, StringId name, Work work,
                     int64_t correlation) {
    Layer *layer = activity->layer;
    Index shape = find_shape(activity, work, fits_a_hole(correlation));
    span.track = find_track(activity, TRACK_GPU, (Owner){owner.process, owner.pid, work.stream}, work.device);
    span.label = activity_label(activity, launch_category(role), name, role);
    span.arguments = with_correlation(activity, layer_text(layer, activity->templates.items[shape]), correlation);
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->launches, (Launch){.span = span,
                                   .correlation = correlation,
                                   .external_id = range_id(correlation),
                                   .shape = activity->shapes.items[shape],
                                   .scope = scope_of(activity, owner),
                                   .method = NO_LAUNCH_CALL});
}

void activity_call(Activity *activity, Span span, Owner owner, Index label, int64_t correlation) {
    Layer *layer = activity->layer;
    span.track = activity_thread(activity, owner);
    span.label = label;
    if (fits_a_hole(correlation))
        span.arguments = with_correlation(activity, TEXT("{" CORRELATION_HOLE "}"), correlation);
    if (correlation != NO_NUMBER)
        PUSH(layer->call_correlations, (Link){correlation, layer->intervals.count, scope_of(activity, owner)});
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->intervals, span);
}

/* Lists of whole numbers, in brackets that balance. Adds them as compact JSON. */
static bool add_shapes(Buffer *out, Text shapes) {
    int depth = 0;
    char last = 0;
    for (size_t i = 0; i < shapes.length; i++) {
        char c = shapes.bytes[i];
        bool ends_value = is_digit(last) || last == ']', starts_value = last == '[' || last == ',';
        bool fits = c == '['   ? starts_value || !last
                    : c == ']' ? depth && (ends_value || last == '[')
                    : c == ',' ? depth && ends_value
                               : c == ' ' || (is_digit(c) && (starts_value || is_digit(last)));
        if (!fits)
            return false;
        depth += (c == '[') - (c == ']');
        buffer_add(out, (Text){&shapes.bytes[i], c != ' '});
        last = (char)(c == ' ' ? last : c);
    }
    return last == ']' && !depth;
}

static Arguments shape_arguments(Activity *activity, Text shapes) {
    Layer *layer = activity->layer;
    Buffer *out = &activity->template;
    out->length = 0;
    buffer_add_string(out, "{\"Input Dims\":");
    size_t start = out->length;
    if (!add_shapes(out, shapes))
        return NO_ARGUMENTS;
    StringId compact = layer_string(layer, text_from(buffer_text(out), start));
    buffer_add_byte(out, '}');
    Arguments arguments = layer_arguments(layer, buffer_text(out), NO_TEXT);
    layer->argument_sets.items[arguments.set].input_shapes = compact;
    return arguments;
}

/* PyTorch's emit_nvtx appends these to the name of an op. */
void activity_range(Activity *activity, Span span, Owner owner, Text text, Text shapes, int64_t correlation) {
    static const char *const suffixes[] = {", seq = ", ", op_id = ", ", sizes = ", ", input_op_ids = "};
    Layer *layer = activity->layer;
    Text name = text, sizes = text_from(text, text_find(text, ", sizes = "));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        name = text_before(name, text_find(name, suffixes[i]));
    bool is_op = name.length < text.length || shapes.bytes;
    char *own_name = copy_text(name); /* A new string may move `text`. */
    if (text_take(&sizes, ", sizes = "))
        shapes = text_before(sizes, text_find(sizes, ", input_op_ids = "));
    span.arguments = shape_arguments(activity, shapes);
    span.track = activity_thread(activity, owner);
    span.label = activity_label(activity, is_op ? "cpu_op" : "user_annotation", layer_string(layer, text_of(own_name)),
                                is_op ? ROLE_OP : ROLE_ANNOTATION);
    free(own_name);
    if (range_id(correlation) != NO_NUMBER)
        PUSH(layer->op_external_ids, (Link){range_id(correlation), layer->intervals.count, scope_of(activity, owner)});
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->intervals, span);
}

void activity_mark(Activity *activity, int64_t time_ns, Owner owner, const char *category, StringId name) {
    Point mark = {
        .time_ns = time_ns, .track = activity_thread(activity, owner), .arguments = NO_ARGUMENTS, .phase = 'i'};
    mark.label = activity_label(activity, category, name, ROLE_PLAIN);
    layer_cover(activity->layer, time_ns, time_ns);
    PUSH(activity->layer->instants, mark);
}

void divide_grid(Work *work) {
    for (int i = 0; i < 3; i++)
        work->grid[i] = work->grid[i] >= 0 && work->block[i] > 0
                            ? work->grid[i] / work->block[i] + (work->grid[i] % work->block[i] > 0)
                            : NO_NUMBER;
}

static int by_id_and_start(const void *first, const void *second, const void *spans) {
    const Link *a = first, *b = second;
    if (a->scope != b->scope || a->id != b->id)
        return a->scope != b->scope ? ORDER(a->scope, b->scope) : ORDER(a->id, b->id);
    return ORDER(((const Span *)spans)[a->interval].start_ns, ((const Span *)spans)[b->interval].start_ns);
}

void activity_finish(Activity *activity) {
    Layer *layer = activity->layer;
    SORT(layer->call_correlations, by_id_and_start, layer->intervals.items);
    Link *calls = layer->call_correlations.items;
    Index kept = 0;
    for (Index i = 0; i < layer->call_correlations.count; i++)
        if (!kept || calls[i].id != calls[kept - 1].id || calls[i].scope != calls[kept - 1].scope)
            calls[kept++] = calls[i];
    layer->call_correlations.count = kept;
    Interner *interners[] = {&activity->processes, &activity->track_keys, &activity->label_keys, &activity->shape_keys};
    for (size_t i = 0; i < COUNT_OF(interners); i++)
        interner_free(interners[i]);
    free(activity->labels.items);
    free(activity->shapes.items);
    free(activity->templates.items);
    buffer_free(&activity->template);
    buffer_free(&activity->values);
}
