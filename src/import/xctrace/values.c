#include "import/xctrace/values.h"

#include <inttypes.h>

#include "import/rust_names.h"
#include "import/xctrace/xml.h"

enum { DEEPEST_STACK = 1 << 16 };

typedef enum {
    TAG_OTHER,
    TAG_SENTINEL,
    TAG_STRING,
    TAG_PID,
    TAG_TID,
    TAG_PROCESS,
    TAG_THREAD,
    TAG_BINARY,
    TAG_PATH,
    TAG_SOURCE,
    TAG_FRAME,
    TAG_ADDRESS,
    TAG_ADDRESSES,
    TAG_BACKTRACE,
    TAG_KPERF,
} TagKind;

static const struct {
    const char *name;
    TagKind kind;
} known_tags[] = {
    {"sentinel", TAG_SENTINEL},
    {"string", TAG_STRING},
    {"pid", TAG_PID},
    {"tid", TAG_TID},
    {"process", TAG_PROCESS},
    {"thread", TAG_THREAD},
    {"binary", TAG_BINARY},
    {"path", TAG_PATH},
    {"source", TAG_SOURCE},
    {"frame", TAG_FRAME},
    {"text-address", TAG_ADDRESS},
    {"text-addresses", TAG_ADDRESSES},
    {"backtrace", TAG_BACKTRACE},
    {"tagged-backtrace", TAG_BACKTRACE},
    {"text-backtrace", TAG_BACKTRACE},
    {"kperf-bt", TAG_KPERF},
};

/* An open element, and what its children have told it. */
struct Element {
    Index tag, first_frame;
    TagKind kind;
    size_t attributes_start, id_length;
    Value referred; /* Defined if the element is a ref. */
    bool has_children, has_fragments, names_other_process, is_unsound;
    int64_t pid, tid;
    StringId first_string, process_name;
    Frame frame;
    uint64_t load_address; /* Of a frame's binary; 0 if unknown. */
};

void values_start(Values *values) {
    *values = (Values){.scratch = layer_new(), .target_pid = NO_NUMBER, .open = allocate(MAX_DEPTH, sizeof(Element))};
    for (size_t i = 0; i < COUNT_OF(known_tags); i++) {
        intern(&values->tags, text_of(known_tags[i].name));
        PUSH(values->tag_kinds, (uint8_t)known_tags[i].kind);
    }
}

void values_free(Values *values) {
    layer_free(values->scratch);
    interner_free(&values->tags);
    interner_free(&values->odd_ids);
    FREE_ALL(values->threads.items, values->tag_kinds.items, values->by_id.items, values->by_odd_id.items, values->open,
             values->attributes.bytes, values->frames.items);
}

void values_abandon(Values *values) {
    values->depth = 0;
    values->attributes.length = values->frames.count = 0;
}

static void define(Values *values, Text id, Value value) {
    uint64_t number;
    if (parse_unsigned(id, &number) && number < 2 * ++values->definitions + 1024) {
        while (values->by_id.count <= number)
            PUSH(values->by_id, (Value){0});
        values->by_id.items[number] = value;
        return;
    }
    Index index = intern(&values->odd_ids, id);
    if (index == values->by_odd_id.count)
        PUSH(values->by_odd_id, value);
    values->by_odd_id.items[index] = value;
}

static Value look_up(const Values *values, Text id) {
    uint64_t number;
    if (parse_unsigned(id, &number) && number < values->by_id.count && values->by_id.items[number].kind)
        return values->by_id.items[number];
    Index index = interner_find(&values->odd_ids, id);
    return index == NO_INDEX ? (Value){0} : values->by_odd_id.items[index];
}

/* Instruments knows only the mangling of C++ and Swift. */
static StringId symbol_named(Values *values, Text name) {
    Buffer rust = {0};
    bool is_rust = add_rust_name(&rust, name);
    if (is_rust)
        layer_used_rule(values->scratch, "demangled");
    StringId symbol = layer_string(values->scratch, is_rust ? buffer_text(&rust) : name);
    buffer_free(&rust);
    return symbol;
}

static void read_frame_attributes(Values *values, Element *element, const char **attributes) {
    uint64_t line;
    Text name = xml_attribute(attributes, "name");
    element->frame.symbol = name.length ? symbol_named(values, name) : 0;
    element->frame.has_address = parse_unsigned(xml_attribute(attributes, "addr"), &element->frame.address);
    parse_unsigned(xml_attribute(attributes, "load-addr"), &element->load_address);

    element->frame.line = parse_unsigned(xml_attribute(attributes, "line"), &line) ? (uint32_t)line : 0;
}

bool values_open(Values *values, const char *tag, const char **attributes, Error *error) {
    Index tag_index = intern(&values->tags, text_of(tag));
    if (tag_index == values->tag_kinds.count)
        PUSH(values->tag_kinds, TAG_OTHER);
    Element *element = &values->open[values->depth++];
    *element = (Element){.tag = tag_index,
                         .kind = values->tag_kinds.items[tag_index],
                         .first_frame = values->frames.count,
                         .attributes_start = values->attributes.length,
                         .pid = NO_NUMBER,
                         .tid = NO_NUMBER};
    Text ref = xml_attribute(attributes, "ref");
    if (ref.bytes) {
        element->referred = look_up(values, ref);
        element->is_unsound = !element->referred.kind;
        return !element->is_unsound ||
               fail_damaged(error, 0, "<%.80s ref=\"%.*s\"> refers to an id that was never defined", tag, QUOTED(ref));
    }
    Text id = xml_attribute(attributes, "id");
    element->id_length = id.length;
    buffer_add(&values->attributes, id);
    buffer_add(&values->attributes, xml_attribute(attributes, "fmt"));
    if (element->kind == TAG_FRAME || element->kind == TAG_BINARY || element->kind == TAG_SOURCE)
        read_frame_attributes(values, element, attributes);
    return true;
}

static Value leaf_value(Values *values, const Element *element, Text text, Text shown) {
    uint64_t bits;
    int64_t number;
    Text digits = text_trim(text);
    bool may_be_number =
        element->kind != TAG_STRING && element->kind != TAG_PATH && (digits.length == 1 || !text_starts(digits, "0"));
    if (may_be_number && parse_integer(digits, &number))
        return (Value){.kind = VALUE_NUMBER, .number = number};
    if (may_be_number && parse_unsigned(digits, &bits))
        return bits == UINT64_MAX ? (Value){.kind = VALUE_NULL}
                                  : (Value){.kind = VALUE_UNSIGNED, .number = (int64_t)bits};
    return (Value){.kind = VALUE_TEXT, .text = layer_string(values->scratch, digits.length ? text : shown)};
}

/* Removes a final "(...)", which may hold parentheses itself, and returns what was inside. */
static Text take_last_parentheses(Text *shown) {
    *shown = text_trim_end(*shown);
    int depth = 0;
    for (size_t at = shown->length; text_ends(*shown, ")") && at-- > 0;) {
        depth += (shown->bytes[at] == ')') - (shown->bytes[at] == '(');
        if (depth == 0) {
            Text inside = {shown->bytes + at + 1, shown->length - at - 2};
            *shown = text_trim_end(text_before(*shown, at));
            return inside;
        }
    }
    return NO_TEXT;
}

static bool is_other_pid(const Values *values, int64_t pid) {
    return values->target_pid != NO_NUMBER && pid != NO_NUMBER && pid != values->target_pid;
}

/* Shown as "server (42)". */
static Value process_value(Values *values, const Element *element, Text shown) {
    Text name = shown;
    int64_t pid = NO_NUMBER;
    if (!parse_integer(take_last_parentheses(&name), &pid))
        name = shown;
    pid = element->pid != NO_NUMBER ? element->pid : pid;
    return (Value){pid, name.length ? layer_string(values->scratch, name) : 0, VALUE_PROCESS,
                   is_other_pid(values, pid)};
}

/* Shown as "Main Thread 0x1a03 (server, pid: 42)", in newer versions with the tid in parentheses. */
static Value thread_value(Values *values, const Element *element, Text shown) {
    ThreadValue thread = {element->tid, element->pid, 0, element->process_name};
    Text name = shown, owner = take_last_parentheses(&name);
    if (!text_contains(owner, "pid: "))
        name = shown;
    else if (thread.pid == NO_NUMBER)
        parse_integer(text_take_last_word(&owner), &thread.pid);
    Text before_tid = name, tid = text_inside(text_take_last_word(&before_tid), "(", ")");
    uint64_t number;
    if (text_starts(tid, "0x") && parse_unsigned(tid, &number)) {
        name = text_trim(before_tid);
        thread.tid = thread.tid != NO_NUMBER ? thread.tid : (int64_t)number;
    }
    thread.name = name.length ? layer_string(values->scratch, name) : 0;
    PUSH(values->threads, thread);
    return (Value){values->threads.count - 1, layer_string(values->scratch, shown), VALUE_THREAD,
                   is_other_pid(values, thread.pid)};
}

static Index address_frame(Values *values, uint64_t address) {
    return layer_frame(values->scratch, (Frame){.address = address, .has_address = true});
}

/* Before Xcode 14.3 a stack is bare addresses, and only fmt names its leaf: "write ← (2 other frames)". */
static void tidy_addresses(Values *values, const Element *element, Text shown) {
    FrameList *frames = &values->frames;
    if (frames->count > element->first_frame && !values->scratch->frames.items[LAST(*frames)].address)
        frames->count--;
    Index depth = frames->count - element->first_frame, *first = depth ? frames->items + element->first_frame : NULL;
    if (element->kind == TAG_KPERF && depth > 1 && first[0] == first[1]) { /* The callers may repeat the leaf. */
        memmove(first, first + 1, (depth - 1) * sizeof *first);
        frames->count--;
    }
    Text name = text_trim(text_before(shown, text_find(shown, "\xe2\x86\x90")));
    if (element->kind == TAG_KPERF || frames->count == element->first_frame || !name.length || text_starts(name, "0x"))
        return;
    Frame leaf = values->scratch->frames.items[frames->items[element->first_frame]];
    leaf.symbol = symbol_named(values, name);
    frames->items[element->first_frame] = layer_frame(values->scratch, leaf);
}

static bool stack_value(Values *values, const Element *element, Text text, Text shown, Value *value, Error *error) {
    FrameList *frames = &values->frames;
    for (Text word; element->kind == TAG_ADDRESSES && (word = text_take_word(&text)).length;) {
        uint64_t address;
        if (!parse_unsigned(word, &address))
            return fail_damaged(error, 0, "a stack has an address that is not a number");
        PUSH(*frames, address_frame(values, address));
    }
    if (element->has_fragments)
        tidy_addresses(values, element, shown);
    Index depth = frames->count - element->first_frame;
    if (depth > DEEPEST_STACK)
        return fail_damaged(error, 0, "a stack has more than %d frames", DEEPEST_STACK);
    Index stack = layer_stack(values->scratch, depth ? frames->items + element->first_frame : NULL, depth);
    *value = (Value){.number = stack, .kind = VALUE_STACK, .names_other_process = element->names_other_process};
    return true;
}

/* An address changes from launch to launch, but its offset in its binary does not. */
static void name_unresolved_frame(Values *values, Element *element) {
    Frame *frame = &element->frame;
    uint64_t address = frame->address;
    bool is_unresolved = !frame->symbol || (text_starts(layer_text(values->scratch, frame->symbol), "0x") &&
                                            parse_unsigned(layer_text(values->scratch, frame->symbol), &address));
    if (is_unresolved && frame->module && element->load_address && address >= element->load_address) {
        Buffer name = {0};
        buffer_add(&name, layer_text(values->scratch, frame->module));
        buffer_printf(&name, "+0x%" PRIx64, address - element->load_address);
        frame->symbol = layer_string(values->scratch, buffer_text(&name));
        buffer_free(&name);
    } else if (!frame->symbol && !frame->has_address) {
        frame->symbol = layer_string(values->scratch, TEXT("<unresolved>"));
    }
}

static Value plain_value(Values *values, Element *element, Text text, Text shown) {
    switch (element->kind) {
    case TAG_SENTINEL:
        return (Value){.kind = VALUE_NULL};
    case TAG_PROCESS:
        return process_value(values, element, shown);
    case TAG_THREAD:
        return thread_value(values, element, shown);
    case TAG_BINARY:
        return (Value){.kind = VALUE_TEXT, .number = (int64_t)element->load_address, .text = element->frame.symbol};
    case TAG_SOURCE:
        return (Value){.kind = VALUE_SOURCE, .number = element->frame.line, .text = element->frame.file};
    case TAG_FRAME:
        name_unresolved_frame(values, element);
        return (Value){.kind = VALUE_FRAME, .number = layer_frame(values->scratch, element->frame)};
    default:
        if (!element->has_children)
            return leaf_value(values, element, text, shown);
        return (Value){element->first_string, layer_string(values->scratch, shown), VALUE_COMPOUND,
                       element->names_other_process};
    }
}

static void add_to_stack(Values *values, Element *parent, TagKind kind, Value child) {
    FrameList *frames = &values->frames;
    parent->has_fragments |= kind == TAG_ADDRESSES;
    if (frames->count - parent->first_frame > DEEPEST_STACK)
        return;
    if (child.kind == VALUE_FRAME) {
        PUSH(*frames, (Index)child.number);
    } else if (child.kind == VALUE_STACK) {
        for (Index i = 0; i < stack_depth(values->scratch, (Index)child.number); i++)
            PUSH(*frames, stack_frame(values->scratch, (Index)child.number, i));
    } else if (kind == TAG_ADDRESS && (child.kind == VALUE_NUMBER || child.kind == VALUE_UNSIGNED)) {
        /* The leaf, which is written after its callers. */
        PUSH(*frames, 0);
        Index *first = frames->items + parent->first_frame;
        memmove(first + 1, first, (frames->count - 1 - parent->first_frame) * sizeof *first);
        *first = address_frame(values, (uint64_t)child.number);
    }
}

static void tell_parent(Values *values, Element *parent, TagKind kind, Value child) {
    parent->has_children = true;
    parent->names_other_process |= child.names_other_process;
    if (parent->kind == TAG_BACKTRACE || parent->kind == TAG_KPERF) {
        add_to_stack(values, parent, kind, child);
    } else if (child.kind == VALUE_NUMBER && (kind == TAG_PID || kind == TAG_TID)) {
        *(kind == TAG_PID ? &parent->pid : &parent->tid) = child.number;
    } else if (child.kind == VALUE_PROCESS) {
        parent->pid = child.number;
        parent->process_name = child.text;
    } else if (child.kind == VALUE_TEXT && kind == TAG_BINARY) {
        parent->frame.module = child.text;
        parent->load_address = (uint64_t)child.number;
    } else if (child.kind == VALUE_TEXT && kind == TAG_PATH) {
        parent->frame.file = child.text;
    } else if (child.kind == VALUE_SOURCE) {
        parent->frame.file = child.text;
        parent->frame.line = (uint32_t)child.number;
    } else if (!parent->first_string) {
        parent->first_string = child.kind == VALUE_COMPOUND ? (StringId)child.number
                               : kind == TAG_STRING         ? child.text
                                                            : 0;
    }
}

bool values_close(Values *values, Text text, Value *value, Index *tag, Error *error) {
    Element *element = &values->open[--values->depth];
    Text attributes = text_from(buffer_text(&values->attributes), element->attributes_start);
    Text id = text_before(attributes, element->id_length), shown = text_from(attributes, element->id_length);
    bool is_stack = element->kind == TAG_ADDRESSES || element->kind == TAG_BACKTRACE || element->kind == TAG_KPERF,
         ok = true;
    *value = element->referred;
    *tag = element->tag;
    if (!value->kind && !element->is_unsound) {
        if (is_stack)
            ok = stack_value(values, element, text, shown, value, error);
        else
            *value = plain_value(values, element, text, shown);
    }
    if (id.length)
        define(values, id, *value);
    values->attributes.length = element->attributes_start;
    values->frames.count = element->first_frame;
    if (values->depth) {
        element[-1].is_unsound |= !value->kind;
        tell_parent(values, &element[-1], element->kind, *value);
    }
    return ok;
}
