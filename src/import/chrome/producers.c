#include "import/chrome/producers.h"

#include <fnmatch.h>

#include "import/chrome/devices.h"
#include "import/chrome/spans.h"
#include "import/chrome/ties.h"
#include "import/naming.h"
#include "layer/arguments.h"

/* The patterns are the shell's. */
typedef struct {
    const char *process, *thread; /* Spans there are launches. The process's other threads only repeat them. */
    const char *category;         /* Or else, that of spans which are launches already. */
    const char *derived_process;  /* It too only repeats them. */
    bool are_copies;
    const char *copy_argument, *memset_argument;  /* Having one of these makes a launch that. */
    const char *start_argument, *length_argument; /* Exact times, in ns. */
    Ties ties;
} Producer;

static const Producer producers[] = {
    /* JAX and XLA */
    {.process = "*/device:GPU:[0-9]*",
     .thread = "Stream #*",
     .copy_argument = "memcpy_details",
     .memset_argument = "memset_details",
     .ties = {.call_argument = "correlation_id", .op_argument = "hlo_op"}},
    /* ONNX Runtime */
    {.category = "Kernel", .ties = {.op_argument = "op_name", .op_category = "Node"}},
    /* Ascend */
    {.process = "Ascend Hardware",
     .derived_process = "Overlap Analysis",
     .ties = {.call_flow = "HostToDevice", .op_flow = "async_npu"}},
    /* rocprof */
    {.process = "GPU[0-9]*",
     .start_argument = "BeginNs",
     .length_argument = "DurationNs",
     .ties = {.call_flow = "DataFlow", .flow_rounding_ns = 999}},
    {.process = "COPY",
     .are_copies = true,
     .start_argument = "BeginNs",
     .length_argument = "DurationNs",
     .ties = {.call_flow = "DataFlow", .flow_rounding_ns = 999}},
    /* Intel's unitrace */
    {.category = "gpu_op", .ties = {.call_flow = "Flow_H2D_"}},
};

/* Processes whose spans would be taken for GPU work, if tsdb knew their producer. */
static const char *const devices[] = {"*/device:*", "MTIA*", "[GNTX]PU[0-9]*", "[GNTX]PU [0-9]*"};

/* Where any of the producers was found, spans with these names are calls, whatever their category. */
static const char *const calls[] = {"hip[A-Z]*", "cu[A-Z]*", "cuda[A-Z]*", "AscendCL@aclrt*"};

static bool matches(const Layer *layer, const char *pattern, StringId string) {
    char *text = pattern && string ? copy_text(layer_text(layer, string)) : NULL;
    bool is_match = text && fnmatch(pattern, text, 0) == 0;
    free(text);
    return is_match;
}

static bool matches_any(const Layer *layer, const char *const *patterns, size_t count, StringId string) {
    for (size_t i = 0; i < count; i++)
        if (matches(layer, patterns[i], string))
            return true;
    return false;
}

/* By track: whether it holds the producer's launches. Gives those tracks, and the derived ones, their kinds. */
static bool *claim_tracks(Layer *layer, const Producer *producer) {
    bool *is_stream = allocate(layer->tracks.count, sizeof *is_stream);
    for (Index i = 0; i < layer->tracks.count; i++) {
        Track *track = &layer->tracks.items[i];
        bool is_own = track->kind <= TRACK_GPU && matches(layer, producer->process, track->process_name);
        is_stream[i] = is_own && (!producer->thread || matches(layer, producer->thread, track->name));
        if (track->kind == TRACK_THREAD && (is_own || matches(layer, producer->derived_process, track->process_name)))
            track->kind = is_stream[i] ? TRACK_GPU : TRACK_OTHER;
    }
    return is_stream;
}

/* The number after "GPU" in its process's name, or else the pid. */
static StringId device_of(Layer *layer, const Track *track) {
    Text name = layer_text(layer, track->process_name);
    size_t start = text_contains(name, "GPU") ? text_find(name, "GPU") + strlen("GPU") : name.length;
    Text rest = text_from(name, start);
    int64_t number;
    text_take(&rest, ":");
    return parse_integer(text_take_digits(&rest), &number) ? layer_number(layer, number) : track->pid;
}

/* XLA describes a launch in one string, as "grid:1024,1,1 block:256,1,1" or "size:655360". */
static void read_details(Text details, const char *key, int64_t *numbers, int count) {
    details = text_from(details, text_find(details, key));
    Text list = text_take(&details, key) ? text_take_word(&details) : NO_TEXT;
    for (int i = 0; i < count; i++)
        if (!parse_integer(text_take_until(&list, ','), &numbers[i]))
            numbers[i] = NO_NUMBER;
}

static void make_launch(Layer *layer, const Producer *producer, Span span) {
    const Track *track = &layer->tracks.items[span.track];
    Text copy =
        producer->copy_argument ? layer_shared_argument(layer, span.arguments.set, producer->copy_argument) : NO_TEXT;
    Text fill = producer->memset_argument ? layer_shared_argument(layer, span.arguments.set, producer->memset_argument)
                                          : NO_TEXT;
    Text kernel = layer_shared_argument(layer, span.arguments.set, "kernel_details");
    Role role = producer->are_copies || copy.bytes ? ROLE_MEMCPY : fill.bytes ? ROLE_MEMSET : ROLE_KERNEL;
    LaunchShape shape = {.device = device_of(layer, track), .stream = track->tid};
    read_details(kernel, "grid:", shape.grid, 3);
    read_details(kernel, "block:", shape.block, 3);
    read_details(copy.bytes ? copy : fill, fill.bytes ? "num_bytes:" : "size:", &shape.bytes, 1);
    StringId name = span_name(layer, &span);
    span.label = layer_label(layer, layer_string(layer, text_of(launch_category(role))), name);
    layer->labels.items[span.label].role = narrow_role(role, layer_text(layer, name));
    PUSH(layer->launches, (Launch){.span = span,
                                   .correlation = NO_NUMBER,
                                   .external_id = NO_NUMBER,
                                   .shape = intern(&layer->launch_shapes, KEY(shape))});
}

/* The producer's launches that have no ids of PyTorch's kind. The caller frees them. */
static Indexes find_launches(Layer *layer, const Producer *producer) {
    bool *is_stream = claim_tracks(layer, producer),
         *has_category = allocate(layer->labels.count, sizeof *has_category);
    Index first_made = layer->launches.count;
    Indexes found = {0};
    for (Index i = 0; producer->category && i < layer->labels.count; i++)
        has_category[i] = text_is(layer_text(layer, layer->labels.items[i].category), producer->category);
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        if (launch->correlation == NO_NUMBER && (is_stream[launch->span.track] || has_category[launch->span.label]))
            PUSH(found, i);
    }
    for (Index i = 0; producer->process && i < layer->intervals.count; i++)
        if (is_stream[layer->intervals.items[i].track]) {
            PUSH(found, layer->launches.count);
            make_launch(layer, producer, layer->intervals.items[i]);
            layer->intervals.items[i].track = NO_INDEX;
        }
    if (layer->launches.count > first_made) {
        drop_intervals(layer);
        keep_devices_apart(layer, first_made, false);
    }
    free(is_stream);
    free(has_category);
    return found;
}

static void use_exact_times(Layer *layer, const Producer *producer) {
    for (Index i = 0; i < layer_span_count(layer); i++) {
        Span *span = layer_span(layer, i);
        int64_t start_ns = layer_integer_argument(layer, span->arguments, producer->start_argument);
        int64_t length_ns = layer_integer_argument(layer, span->arguments, producer->length_argument);
        if (start_ns < 0 || start_ns > TIME_LIMIT_NS || length_ns < 0 || length_ns > TIME_LIMIT_NS)
            continue;
        span->start_ns = start_ns;
        span->duration_ns = length_ns;
    }
    cover_all(layer, true);
}

static void mark_calls(Layer *layer) {
    for (Index i = 0; i < layer->labels.count; i++) {
        Label *label = &layer->labels.items[i];
        if (label->role == ROLE_PLAIN && !label->category && matches_any(layer, calls, COUNT_OF(calls), label->name))
            label->role = narrow_role(ROLE_CALL, layer_text(layer, label->name));
    }
}

static void note_unread_devices(Layer *layer) {
    enum { UNASKED, IS_DEVICE, IS_FINE };
    uint8_t *processes = allocate(string_id_count(layer), 1); /* By name. */
    for (Index i = 0; i < layer->launches.count; i++)
        processes[layer->tracks.items[layer->launches.items[i].span.track].process_name] = IS_FINE;
    for (Index i = 0; i < layer->intervals.count; i++) {
        StringId name = layer->tracks.items[layer->intervals.items[i].track].process_name;
        if (processes[name] == UNASKED)
            processes[name] = matches_any(layer, devices, COUNT_OF(devices), name) ? IS_DEVICE : IS_FINE;
        if (processes[name] == IS_DEVICE)
            layer_note(layer, NOTE_NO_LAUNCHES, layer_text(layer, name));
    }
    free(processes);
}

void apply_producers(Layer *layer) {
    const Producer *with_exact_times = NULL;
    bool found_any = false;
    for (const Producer *producer = producers; producer < producers + COUNT_OF(producers); producer++) {
        Indexes launches = find_launches(layer, producer);
        if (launches.count)
            tie_launches(layer, &launches, &producer->ties);
        found_any |= launches.count > 0;
        with_exact_times = launches.count && producer->start_argument ? producer : with_exact_times;
        free(launches.items);
    }
    if (with_exact_times) /* Only now, since the flows go by the rounded ones. */
        use_exact_times(layer, with_exact_times);
    if (found_any) {
        mark_calls(layer);
        layer_used_rule(layer, "producer");
    }
    note_unread_devices(layer);
}
