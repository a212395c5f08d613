#include "import/etw/record.h"

Text member_key(const Record *record, const Member *member) {
    return (Text){buffer_text(&record->text).bytes + member->key_start, member->key_length};
}

Text member_value(const Record *record, const Member *member) {
    return member->is_null ? NO_TEXT
                           : (Text){member_key(record, member).bytes + member->key_length, member->value_length};
}

Text record_field(Fields fields, bool in_data, const char *key) {
    const Record *record = fields.record;
    Text wanted = text_of(key);
    for (Index i = fields.first; i < fields.end; i++) {
        const Member *member = &record->members.items[i];
        if (member->in_data == in_data && text_equals(member_key(record, member), wanted))
            return member_value(record, member);
    }
    return NO_TEXT;
}

static bool is_wanted(const Record *record) {
    return record->depth == 1 || (record->depth == 2 && record->in_data);
}

static int on_value(Record *record, Text value) {
    if (is_wanted(record)) {
        record->next.value_length = (uint32_t)value.length;
        record->next.is_null = !value.bytes;
        buffer_add(&record->text, value);
        PUSH(record->members, record->next);
        PUSH(record->sources, value.bytes);
    }
    return record->depth > 0;
}

static int on_null(void *record) {
    return on_value(record, NO_TEXT);
}

static int on_boolean(void *record, int value) {
    return on_value(record, value ? TEXT("true") : TEXT("false"));
}

static int on_number(void *record, const char *digits, size_t length) {
    return on_value(record, (Text){digits, length});
}

static int on_string(void *record, const unsigned char *string, size_t length) {
    return on_value(record, (Text){(const char *)string, length});
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    Record *record = context;
    if (is_wanted(record)) {
        record->next = (Member){
            .key_start = (uint32_t)record->text.length, .key_length = (uint32_t)length, .in_data = record->depth == 2};
        buffer_add(&record->text, (Text){(const char *)key, length});
    }
    return 1;
}

static int on_open(Record *record, bool is_object) {
    if (record->depth == 1)
        record->in_data = is_object && text_is(member_key(record, &record->next), "data");
    record->objects += record->depth == 0;
    record->too_deep = ++record->depth > MAX_DEPTH;
    return !record->too_deep && record->objects == 1 && (is_object || record->depth > 1);
}

static int on_open_object(void *record) {
    return on_open(record, true);
}

static int on_open_array(void *record) {
    return on_open(record, false);
}

static int on_close(void *record) {
    ((Record *)record)->depth--;
    return 1;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close,
};

void record_clear(Record *record) {
    record->members.count = 0;
    record->text.length = 0;
    if (renew_shapes(&record->shapes))
        record->known_text.length = record->known.count = 0;
}

static bool parse_with_yajl(Record *record, Text line, int64_t line_number, Error *error) {
    if (!record->parser) {
        record->parser = json_parser(&callbacks, record);
        yajl_config(record->parser, yajl_allow_multiple_values, 1);
    }
    record->depth = record->objects = 0;
    record->sources.count = 0;
    yajl_status status = yajl_parse(record->parser, (const unsigned char *)line.bytes, line.length);
    if (status == yajl_status_ok) /* Ends any token that the line left open. */
        status = yajl_parse(record->parser, (const unsigned char *)"\n", 1);
    if (status == yajl_status_ok && record->objects == 1 && record->depth == 0)
        return true;
    char cause[128] = "the line is not one JSON object";
    if (status == yajl_status_error)
        json_describe_error(record->parser, cause, sizeof cause);
    yajl_free(record->parser);
    record->parser = NULL;
    if (record->too_deep)
        return fail_at(error, line_number, "the JSON is " TOO_DEEP);
    return fail_damaged(error, line_number, "damaged JSON: %s",
                        status == yajl_status_ok ? "the line is cut off" : cause);
}

static SlotKind any_value(int depth, Text key, bool is_string) {
    (void)depth, (void)key;
    return is_string ? SLOT_STRING : SLOT_NUMBER;
}

/* From the members that yajl has just added. */
static Index learn(Record *record) {
    Index count = record->sources.count;
    for (Index i = 0; i < count; i++) {
        const Member *member = &record->members.items[record->members.count - count + i];
        KnownMember known = {*member, record->shapes.slot_count - 1, i + 1 == count};
        while (known.slot >= 0 && record->shapes.slots[known.slot].bytes != record->sources.items[i])
            known.slot--;
        known.member.key_start = (uint32_t)record->known_text.length;
        known.member.value_length *= known.slot < 0;
        buffer_add(&record->known_text,
                   (Text){member_key(record, member).bytes, member->key_length + known.member.value_length});
        PUSH(record->known, known);
    }
    return count ? record->known.count - count : NO_INDEX;
}

static void repeat(Record *record, const KnownMember *known) {
    do {
        Member member = known->member;
        Text fixed = {buffer_text(&record->known_text).bytes + member.key_start,
                      member.key_length + member.value_length};
        Text value = known->slot < 0 ? NO_TEXT : record->shapes.slots[known->slot];
        char *to = buffer_reserve(&record->text, fixed.length + value.length);
        copy_bytes(to, fixed);
        copy_bytes(to + fixed.length, value);
        member.key_start = (uint32_t)record->text.length;
        member.value_length += (uint32_t)value.length;
        record->text.length += fixed.length + value.length;
        PUSH(record->members, member);
    } while (!known++->is_last);
}

bool record_parse(Record *record, Text line, int64_t line_number, Error *error) {
    Text object = text_trim(line);
    Index *meaning = NULL;
    record->shapes.rule = any_value;
    bool has_shape =
        shapes_pay(&record->shapes) && match_shape(&record->shapes, object, &meaning) == object.length && meaning;
    bool is_known = has_shape && *meaning != NO_INDEX;
    count_match(&record->shapes, is_known);
    if (is_known) {
        repeat(record, &record->known.items[*meaning]);
        return true;
    }
    bool ok = parse_with_yajl(record, line, line_number, error);
    if (ok && has_shape)
        *meaning = learn(record);
    return ok;
}

void record_free(Record *record) {
    json_shapes_free(&record->shapes);
    free(record->known.items);
    free(record->sources.items);
    buffer_free(&record->known_text);
    if (record->parser)
        yajl_free(record->parser);
    free(record->members.items);
    buffer_free(&record->text);
}
