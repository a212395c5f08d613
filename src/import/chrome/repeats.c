#include "import/chrome/repeats.h"

#include "base/utf8.h"

/* The first event of a shape, as yajl read it. */
typedef struct {
    Event event;      /* Its slices count from just before `text`. */
    Slice text;       /* In Repeats.text. */
    Index variables;  /* The first, in Repeats.variables. */
    uint64_t stretch; /* The last in which the shape came, */
    Index model;      /* and where in that one's batch. */
} Form;

#define UNFIT (NO_INDEX - 1)

struct Repeats {
    JsonShapes shapes; /* Their meanings are forms, or UNFIT. */
    VECTOR(Form) forms;
    VECTOR(Variable) variables;
    Buffer text;
    uint64_t stretch;
};

Repeats *repeats_new(void) {
    Repeats *repeats = allocate(1, sizeof *repeats);
    repeats->shapes.rule = event_slot_rule;
    return repeats;
}

void repeats_free(Repeats *repeats) {
    json_shapes_free(&repeats->shapes);
    free(repeats->forms.items);
    free(repeats->variables.items);
    buffer_free(&repeats->text);
    free(repeats);
}

static void move_slices(Event *event, uint32_t by) {
    for (int field = 0; field < TEXT_FIELD_COUNT; field++)
        event->texts[field].start += event->texts[field].start ? by : 0;
}

/* Each slot must be a variable, and each hole a slot. */
static bool add_variables(Repeats *repeats, const EventBuilder *builder) {
    const JsonShapes *shapes = &repeats->shapes;
    int slot = 0;
    for (Index i = 0; i < builder->variables.count; i++) {
        const Variable *variable = &builder->variables.items[i];
        bool is_slot = slot < shapes->slot_count && variable->value.bytes == shapes->slots[slot].bytes &&
                       variable->value.length == shapes->slots[slot].length;
        if (variable->is_hole && !is_slot)
            return false;
        if (is_slot)
            PUSH(repeats->variables, *variable);
        slot += is_slot;
    }
    return slot == shapes->slot_count;
}

/* From the event that was just added, whose texts begin at `start`. Text that needs repair is counted each time. */
static Index learn(Repeats *repeats, const Batch *batch, size_t start) {
    Text text = text_from(buffer_text(&batch->events.text), start);
    Form form = {LAST(batch->events.list),
                 {(uint32_t)repeats->text.length, (uint32_t)text.length},
                 repeats->variables.count,
                 repeats->stretch,
                 batch->events.list.count - 1};
    bool fits = !batch->builder.has_field_twice && add_variables(repeats, &batch->builder);
    for (TextField field = 0; field < TEXT_FIELD_COUNT; field++)
        fits = fits && utf8_is_valid(event_text(&batch->events, &form.event, field));
    if (!fits) {
        repeats->variables.count = form.variables;
        return UNFIT;
    }
    move_slices(&form.event, 1 - (uint32_t)start);
    buffer_add(&repeats->text, text);
    PUSH(repeats->forms, form);
    return repeats->forms.count - 1;
}

/* A batch holds all that its events need, so the first of a shape there brings the texts along, and is the others'
 * model. */
static bool repeat(Repeats *repeats, Form *form, int64_t offset, Events *events) {
    bool is_first = form->stretch != repeats->stretch;
    Index model = is_first ? events->list.count : form->model;
    if (is_first) {
        PUSH(events->list, form->event);
        move_slices(&LAST(events->list), (uint32_t)events->text.length - 1);
        buffer_add(&events->text, (Text){repeats->text.bytes + form->text.start, form->text.length});
    }
    const Variable *variables = repeats->shapes.slot_count ? &repeats->variables.items[form->variables] : NULL;
    bool ok = event_repeat(events, model, offset, variables, repeats->shapes.slots, repeats->shapes.slot_count);
    if (is_first && ok) {
        events->list.items[model] = LAST(events->list);
        events->list.items[model].model = NO_INDEX;
        form->stretch = repeats->stretch;
        form->model = model;
    }
    events->list.count -= is_first;
    return ok;
}

/* Where the next event would start, after the comma that `position` calls for. */
static size_t find_event(Text text, size_t at, const Position *position) {
    for (bool needs_comma = position->after_value; at < text.length; at++)
        if (needs_comma && text.bytes[at] == ',')
            needs_comma = false;
        else if (!is_space(text.bytes[at]))
            return needs_comma ? text.length : at;
    return at;
}

/* Returns how much of the text it took, which ends with an event. */
static size_t take_events(Repeats *repeats, Text text, int64_t offset, Position *position, Batch *batch) {
    size_t taken = 0;
    while (shapes_pay(&repeats->shapes)) {
        Index *meaning;
        size_t start = find_event(text, taken, position),
               length = match_shape(&repeats->shapes, text_from(text, start), &meaning);
        if (!length)
            break;
        bool has_helped = *meaning < UNFIT &&
                          repeat(repeats, &repeats->forms.items[*meaning], offset + (int64_t)start, &batch->events);
        count_match(&repeats->shapes, has_helped);
        if (has_helped) {
            position->after_value = true;
            taken = start + length;
            continue;
        }
        size_t text_start = batch->events.text.length;
        Index events = batch->events.list.count;
        batch->builder.lists_variables = *meaning == NO_INDEX;
        Parse parse = parse_stretch(text_from(text_before(text, start + length), taken), offset + (int64_t)taken,
                                    position, batch);
        batch->builder.lists_variables = false;
        taken += parse.whole;
        if (taken != start + length)
            break;
        if (*meaning == NO_INDEX)
            *meaning = batch->events.list.count == events + 1 ? learn(repeats, batch, text_start) : UNFIT;
    }
    return taken;
}

Parse parse_repeating_stretch(Text text, int64_t offset, Position *position, Batch *batch) {
    Repeats *repeats = batch->repeats;
    size_t taken = 0;
    if (repeats && position->in_events) {
        if (renew_shapes(&repeats->shapes))
            repeats->text.length = repeats->variables.count = repeats->forms.count = 0;
        repeats->stretch++;
        prepare_events(&batch->events);
        taken = take_events(repeats, text, offset, position, batch);
    }
    Parse parse = parse_stretch(text_from(text, taken), offset + (int64_t)taken, position, batch);
    parse.whole += taken;
    parse.trouble += taken;
    return parse;
}
