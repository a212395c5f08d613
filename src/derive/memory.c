/* How each device's memory rose and fell, and what held it at its peak, from PyTorch's [memory] events. */
#include "base/sort.h"
#include "derive/derivations.h"
#include "derive/steps.h"
#include "layer/arguments.h"

enum { SLICES = 400 };

typedef struct {
    int64_t type, number;
    int64_t running, peak; /* In bytes. */
    Index peak_event, last_level;
} Device;

typedef struct {
    int64_t device_type, device, slice, time_ns, events, highest, final, reserved;
} Level;

typedef struct {
    Index device;
    StringId op_name, frame;
} HolderKey;

typedef struct {
    HolderKey key;
    int64_t device_type, device;
    bool is_earlier;                     /* It stands for what was there before the capture. */
    int64_t allocations, bytes;          /* At the peak. */
    int64_t live, first_live, last_live; /* Now, and at the end of the first and of the latest step. */
    Index rises, last_step; /* How many steps left more than the one before, and the latest that changed it. */
    int64_t growth;
} Holder;

typedef struct {
    int64_t time_ns, bytes;
    Index instant, device, holder;
    Index freed_by, earlier; /* Events. The last is the live one before it with its address. */
} Event;

typedef VECTOR(int64_t) Times;

typedef struct {
    const Layer *layer;
    VECTOR(Event) events;
    VECTOR(Device) devices;
    VECTOR(Holder) holders;
    VECTOR(Level) levels;
    Interner device_keys, holder_keys, addresses;
    Indexes live; /* By address: the latest allocation that is not yet freed. */
    Indexes all_spans;
    Index *frames;
} Memory;

static bool is_memory_event(const Layer *layer, const Label *label) {
    return text_is(layer_text(layer, label->name), "[memory]");
}

static int by_time(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(((const Event *)a)->time_ns, ((const Event *)b)->time_ns);
}

static Index holder_of(Memory *memory, HolderKey key) {
    Index index = intern(&memory->holder_keys, KEY(key));
    const Device *device = &memory->devices.items[key.device];
    if (index >= memory->holders.count)
        PUSH(memory->holders, (Holder){.key = key, .device_type = device->type, .device = device->number});
    return index;
}

/* The outermost op is the one that the program called; autograd's wrapper counts only if there is no other. */
static Index find_holder(Memory *memory, const Point *instant, Index device) {
    const Layer *layer = memory->layer;
    Index span = last_to_start(layer, &memory->all_spans, instant->track, instant->time_ns), op = NO_INDEX;
    while (span != NO_INDEX && span_end(&layer->intervals.items[span]) < instant->time_ns)
        span = layer->nesting.items[span].parent;
    for (Index at = span; at != NO_INDEX; at = layer->nesting.items[at].parent_op) {
        Role role = span_role(layer, &layer->intervals.items[at]);
        op = role == ROLE_OP || (role == ROLE_ENGINE && op == NO_INDEX) ? at : op;
    }
    Index frame = span == NO_INDEX || !memory->frames ? NO_INDEX
                  : is_own_frame_label(layer, &layer->labels.items[layer->intervals.items[span].label])
                      ? span
                      : memory->frames[span];
    return holder_of(memory, (HolderKey){device, interval_name(layer, op), interval_name(layer, frame)});
}

static void note_level(Memory *memory, Device *device, const Point *instant, int64_t total) {
    int64_t first_ns = memory->events.items[0].time_ns,
            slice_ns = LAST(memory->events).time_ns / SLICES - first_ns / SLICES + 2;
    int64_t slice = (int64_t)(((uint64_t)instant->time_ns - (uint64_t)first_ns) / (uint64_t)slice_ns);
    if (device->last_level == NO_INDEX || memory->levels.items[device->last_level].slice != slice) {
        device->last_level = memory->levels.count;
        PUSH(memory->levels,
             (Level){device->type, device->number, slice, instant->time_ns, 0, total, total, NO_NUMBER});
    }
    Level *level = &memory->levels.items[device->last_level];
    if (total > level->highest)
        level->highest = total, level->time_ns = instant->time_ns;
    level->events++;
    level->final = total;
    level->reserved =
        larger(level->reserved, layer_integer_argument(memory->layer, instant->arguments, "Total Reserved"));
}

/* Old traces have no addresses, and then a free goes with the latest allocation of its size. */
static void read_event(Memory *memory, Index index) {
    const Layer *layer = memory->layer;
    Event *event = &memory->events.items[index];
    const Point *instant = &layer->instants.items[event->instant];
    int64_t numbers[] = {layer_integer_argument(layer, instant->arguments, "Device Type"),
                         layer_integer_argument(layer, instant->arguments, "Device Id")};
    event->device = intern(&memory->device_keys, KEY(numbers));
    if (event->device >= memory->devices.count)
        PUSH(memory->devices, (Device){numbers[0], numbers[1], 0, 0, NO_INDEX, NO_INDEX});
    Device *device = &memory->devices.items[event->device];
    int64_t total = layer_integer_argument(layer, instant->arguments, "Total Allocated");
    add_to(&device->running, event->bytes);
    total = total == NO_NUMBER ? device->running : total;
    note_level(memory, device, instant, total);
    if (total > device->peak)
        device->peak = total, device->peak_event = index;
    int64_t key[] = {event->device, layer_integer_argument(layer, instant->arguments, "Addr"), llabs(event->bytes)};
    Index address = intern(&memory->addresses, KEY(key));
    if (address >= memory->live.count)
        PUSH(memory->live, NO_INDEX);
    Index *live = &memory->live.items[address];
    if (event->bytes > 0) {
        event->holder = find_holder(memory, instant, event->device);
        event->earlier = *live;
        *live = index;
    } else if (*live != NO_INDEX) {
        event->holder = memory->events.items[*live].holder;
        memory->events.items[*live].freed_by = index;
        *live = memory->events.items[*live].earlier;
    }
}

static void find_holdings(Memory *memory) {
    int64_t *rest = allocate(memory->devices.count, sizeof *rest);
    for (Index i = 0; i < memory->events.count; i++) {
        const Event *event = &memory->events.items[i];
        Index peak = memory->devices.items[event->device].peak_event;
        if (event->bytes <= 0 || peak == NO_INDEX || i > peak || event->freed_by <= peak)
            continue;
        memory->holders.items[event->holder].allocations++;
        add_to(&memory->holders.items[event->holder].bytes, event->bytes);
        add_to(&rest[event->device], -event->bytes);
    }
    for (Index i = 0; i < memory->devices.count; i++) {
        Index earlier = holder_of(memory, (HolderKey){i, NO_INDEX, 0});
        add_to(&rest[i], memory->devices.items[i].peak);
        memory->holders.items[earlier].is_earlier = true;
        memory->holders.items[earlier].bytes = rest[i];
    }
    free(rest);
}

/* With no steps, an optimizer's annotation still marks each turn of the loop. */
static Times find_step_ends(const Layer *layer) {
    Times ends = {0};
    Indexes steps = list_steps(layer);
    for (Index i = 0; i < steps.count; i++)
        if (pid_of(layer, &layer->intervals.items[steps.items[i]]) ==
            pid_of(layer, &layer->intervals.items[steps.items[0]]))
            PUSH(ends, span_end(&layer->intervals.items[steps.items[i]]));
    for (Index i = 0, label = NO_INDEX; !steps.count && i < layer->intervals.count; i++) {
        const Span *span = &layer->intervals.items[i];
        label = label == NO_INDEX && text_starts(layer_text(layer, span_name(layer, span)), "Optimizer.step#")
                    ? span->label
                    : label;
        if (span->label == label && layer->tracks.items[span->track].kind == TRACK_THREAD)
            PUSH(ends, span_end(span));
    }
    SORT(ends, integers_ascending, NULL);
    free(steps.items);
    return ends;
}

/* Closes the books of the step in which the holder last changed. */
static void end_step(Holder *holder) {
    holder->first_live = holder->last_step ? holder->first_live : holder->live;
    holder->rises += holder->last_step && holder->live > holder->last_live;
    holder->last_live = holder->live;
}

/* What fills up once, as an optimizer's state does, is no growth: it must rise in most steps after the first. */
static void find_growth(Memory *memory) {
    Times ends = find_step_ends(memory->layer);
    for (Index i = 0, step = 0; i < memory->events.count; i++) {
        const Event *event = &memory->events.items[i];
        while (step < ends.count && ends.items[step] < event->time_ns)
            step++;
        if (step == ends.count || event->holder == NO_INDEX)
            continue;
        Holder *holder = &memory->holders.items[event->holder];
        if (holder->last_step != step)
            end_step(holder);
        holder->last_step = step;
        add_to(&holder->live, event->bytes);
    }
    for (Holder *holder = memory->holders.items; holder < memory->holders.items + memory->holders.count; holder++) {
        end_step(holder);
        holder->growth = ends.count < 2 || holder->is_earlier ? NO_NUMBER
                         : 2 * holder->rises > ends.count - 1 ? (holder->live - holder->first_live) / (ends.count - 1)
                                                              : 0;
    }
    free(ends.items);
}

static void holder_row(RowSource *w, Index i, Row *row) {
    const Holder *holder = row_item(w, i);
    put(row, "device_type", cell_integer(holder->device_type));
    put(row, "device", cell_integer(holder->device));
    put(row, "op_name", holder->is_earlier ? cell_string("(before the capture)") : string_cell(w, holder->key.op_name));
    put(row, "frame", string_cell(w, holder->key.frame));
    put(row, "allocations", cell_integer(holder->is_earlier ? NO_NUMBER : holder->allocations));
    put(row, "bytes", cell_integer(holder->bytes));
    put(row, "growth_per_step_bytes", cell_integer(holder->growth));
}

static void level_row(RowSource *w, Index i, Row *row) {
    const Level *level = row_item(w, i);
    put(row, "device_type", cell_integer(level->device_type));
    put(row, "device", cell_integer(level->device));
    put(row, "time_ns", cell_integer(level->time_ns));
    put(row, "events", cell_integer(level->events));
    put(row, "highest_bytes", cell_integer(level->highest));
    put(row, "final_bytes", cell_integer(level->final));
    put(row, "reserved_bytes", cell_integer(level->reserved));
}

static void list_events(Memory *memory) {
    const Layer *layer = memory->layer;
    bool *is_event = test_labels(layer, is_memory_event);
    for (Index i = 0; i < layer->instants.count; i++) {
        const Point *instant = &layer->instants.items[i];
        if (!is_event[instant->label])
            continue;
        int64_t bytes = layer_integer_argument(layer, instant->arguments, "Bytes");
        PUSH(memory->events,
             (Event){instant->time_ns, bytes == NO_NUMBER ? 0 : bytes, i, 0, NO_INDEX, NO_INDEX, NO_INDEX});
    }
    SORT(memory->events, by_time, NULL);
    free(is_event);
}

void derive_memory(Layer *layer, Rows *rows) {
    Memory memory = {.layer = layer};
    list_events(&memory);
    if (!memory.events.count)
        return;
    memory.all_spans = select_intervals(layer, is_any_label);
    memory.frames = has_label(layer, is_own_frame_label) ? find_enclosing(layer, is_own_frame_label) : NULL;
    for (Index i = 0; i < memory.events.count; i++)
        read_event(&memory, i);
    find_holdings(&memory);
    find_growth(&memory);
    Index kept = 0;
    for (Index i = 0; i < memory.holders.count; i++)
        if (memory.holders.items[i].bytes || memory.holders.items[i].growth > 0)
            memory.holders.items[kept++] = memory.holders.items[i];
    memory.holders.count = kept;
    rows[0] = ROWS(memory.holders, holder_row);
    rows[1] = ROWS(memory.levels, level_row);
    FREE_ALL(memory.events.items, memory.devices.items, memory.live.items, memory.all_spans.items, memory.frames);
    interner_free(&memory.device_keys);
    interner_free(&memory.holder_keys);
    interner_free(&memory.addresses);
}
