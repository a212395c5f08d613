#include "import/pprof/tables.h"

#include <inttypes.h>

#include "layer/secrets.h"

enum { LARGEST_TABLES = 1 << 30 };

Text entry_bytes(const Tables *tables, const Entry *entry) {
    return text_before(text_from(buffer_text(&tables->bytes), entry->start), entry->length);
}

Text table_string(const Tables *tables, uint64_t index) {
    if (index < tables->strings.entries.count)
        return entry_bytes(tables, &tables->strings.entries.items[index]);
    return index ? NO_TEXT : TEXT("");
}

Entry *find_entry(const Entries *entries, uint64_t id) {
    Index index = interner_find(&entries->ids, KEY(id));
    return index < entries->entries.count && entries->entries.items[index].is_sound ? &entries->entries.items[index]
                                                                                    : NULL;
}

static bool keep(Tables *tables, Entries *entries, Text bytes) {
    if (tables->bytes.length + (tables->strings.entries.count + tables->types.entries.count) * sizeof(Entry) >
        LARGEST_TABLES)
        return fail(tables->reading->error, "the profile's strings and locations pass the limit of 1 GiB");
    PUSH(entries->entries, (Entry){tables->reading->layer->place.number, (uint32_t)tables->bytes.length,
                                   (uint32_t)bytes.length, .is_sound = true});
    buffer_add(&tables->bytes, bytes);
    return true;
}

static bool keep_by_id(Tables *tables, Entries *entries, const char *noun, Text message) {
    Varints varints;
    if (!read_varints(message, &varints))
        return damaged_here(tables->reading, "a %s is not well formed", noun);
    uint64_t id = varints.of[1];
    if (intern(&entries->ids, KEY(id)) < entries->entries.count)
        return damaged_here(tables->reading, "%s %" PRIu64 " is defined twice", noun, id);
    return keep(tables, entries, message);
}

static bool read_field(void *context, const ProtoField *field) {
    Tables *tables = context;
    switch (field->number) {
    case PROFILE_SAMPLE_TYPE:
        return keep(tables, &tables->types, field->bytes);
    case PROFILE_STRING:
        return keep(tables, &tables->strings, field->bytes);
    case PROFILE_MAPPING:
        return keep_by_id(tables, &tables->mappings, "mapping", field->bytes);
    case PROFILE_FUNCTION:
        return keep_by_id(tables, &tables->functions, "function", field->bytes);
    case PROFILE_LOCATION:
        return keep_by_id(tables, &tables->locations, "location", field->bytes);
    case PROFILE_DROP_FRAMES:
        if (field->value)
            layer_note(tables->reading->layer, NOTE_FRAMES_KEPT, NO_TEXT);
        return true;
    case PROFILE_DURATION:
        tables->duration_ns = field->value;
        return true;
    case PROFILE_DEFAULT_TYPE:
        tables->default_type = field->value;
        return true;
    default:
        return true;
    }
}

static Varints varints_of(const Tables *tables, const Entry *entry) {
    Varints varints;
    read_varints(entry_bytes(tables, entry), &varints);
    return varints;
}

/* The fields from `first` to `last` of each entry are strings. */
static bool check_strings(Tables *tables, Entries *entries, const char *noun, int first, int last) {
    for (Index i = 0; i < entries->entries.count; i++) {
        Entry *entry = &entries->entries.items[i];
        Varints varints = varints_of(tables, entry);
        tables->reading->layer->place = AT_BYTE(entry->offset);
        for (int field = first; entry->is_sound && field <= last; field++) {
            entry->is_sound = table_string(tables, varints.of[field]).bytes;
            if (!entry->is_sound &&
                !damaged_here(tables->reading, "a %s refers to string %" PRIu64 ", which is not defined", noun,
                              varints.of[field]))
                return false;
        }
    }
    return true;
}

/* A line that is not well formed refers to no function that could be defined. */
static bool take_line(Text *location, Varints *line) {
    for (ProtoField field; location->length && proto_take_field(location, &field) == PROTO_OK;)
        if (field.number == LOCATION_LINE && field.type == WIRE_BYTES) {
            if (!read_varints(field.bytes, line))
                line->of[LINE_FUNCTION] = UINT64_MAX;
            return true;
        }
    return false;
}

static bool check_location(Tables *tables, Entry *location) {
    Varints line;
    tables->reading->layer->place = AT_BYTE(location->offset);
    for (Text rest = entry_bytes(tables, location); take_line(&rest, &line);) {
        uint64_t function = line.of[LINE_FUNCTION];
        location->is_sound = !function || find_entry(&tables->functions, function);
        if (!location->is_sound)
            return damaged_here(tables->reading, "a location refers to function %" PRIu64 ", which is not defined",
                                function);
    }
    return true;
}

bool read_tables(Tables *tables) {
    bool ok = each_field(tables->reading, false, read_field, tables) &&
              check_strings(tables, &tables->types, "sample type", TYPE_NAME, TYPE_UNIT) &&
              check_strings(tables, &tables->mappings, "mapping", MAPPING_PATH, MAPPING_PATH) &&
              check_strings(tables, &tables->functions, "function", FUNCTION_NAME, FUNCTION_FILE);
    for (Index i = 0; ok && i < tables->locations.entries.count; i++)
        ok = check_location(tables, &tables->locations.entries.items[i]);
    return ok;
}

static StringId unless_empty(Layer *layer, Text text) {
    return text.length ? layer_string(layer, text) : 0;
}

static Frame with_line(const Tables *tables, Frame frame, const Varints *line) {
    Layer *layer = tables->reading->layer;
    const Entry *function = find_entry(&tables->functions, line->of[LINE_FUNCTION]);
    Varints strings = function ? varints_of(tables, function) : (Varints){0};
    Text name = table_string(tables, strings.of[FUNCTION_NAME]);
    frame.symbol = unless_empty(layer, name.length ? name : table_string(tables, strings.of[FUNCTION_SYSTEM_NAME]));
    frame.file = unless_empty(layer, table_string(tables, strings.of[FUNCTION_FILE]));
    frame.line = line->of[LINE_NUMBER] <= UINT32_MAX ? (uint32_t)line->of[LINE_NUMBER] : 0;
    return frame;
}

static void make_frames(Tables *tables, Entry *location) {
    Layer *layer = tables->reading->layer;
    Varints own = varints_of(tables, location), line;
    Frame bare = {.address = own.of[LOCATION_ADDRESS], .has_address = own.of[LOCATION_ADDRESS] != 0};
    const Entry *mapping = find_entry(&tables->mappings, own.of[LOCATION_MAPPING]);
    if (mapping) {
        Varints mapped = varints_of(tables, mapping);
        Buffer scratch = {0}; /* The end of a URL could no longer be told for one. */
        Text path = without_secrets(table_string(tables, mapped.of[MAPPING_PATH]), &scratch);
        bare.module = unless_empty(layer, text_base_name(path));
        buffer_free(&scratch);
        /* Where a binary is loaded changes from run to run, but an offset in its file does not. */
        if (bare.module && bare.address >= mapped.of[MAPPING_START] && bare.address < mapped.of[MAPPING_LIMIT])
            bare.address += mapped.of[MAPPING_OFFSET] - mapped.of[MAPPING_START];
    }
    VECTOR(Frame) functions = {0};
    for (Text rest = entry_bytes(tables, location); take_line(&rest, &line);)
        PUSH(functions, with_line(tables, bare, &line));
    if (!functions.count)
        PUSH(functions, bare);
    for (Index i = 0; i < functions.count; i++)
        if (!functions.items[i].symbol && bare.address != own.of[LOCATION_ADDRESS])
            layer_used_rule(layer, "offsets");
    location->first_frame = tables->frames.count;
    add_inlined_functions(layer, functions.items, functions.count, &tables->frames);
    location->frame_count = tables->frames.count - location->first_frame;
    free(functions.items);
}

void add_location(Tables *tables, Entry *location, FrameList *frames) {
    if (!location->frame_count)
        make_frames(tables, location);
    for (Index i = 0; i < location->frame_count; i++)
        PUSH(*frames, tables->frames.items[location->first_frame + i]);
}

void tables_free(Tables *tables) {
    Entries *all[] = {&tables->types, &tables->strings, &tables->mappings, &tables->functions, &tables->locations};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        free(all[i]->entries.items);
        interner_free(&all[i]->ids);
    }
    buffer_free(&tables->bytes);
    free(tables->frames.items);
}
