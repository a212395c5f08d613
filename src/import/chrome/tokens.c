#include "import/chrome/tokens.h"

#include "base/json.h"

enum { LARGEST_KEPT_MEMBER = 1 << 20 };

typedef struct {
    yajl_handle yajl;
    Text text;
    int64_t offset;
    Position *position; /* As of the last whole element. Its brackets are shared with the live state. */
    Batch *batch;
    Parse result;
    bool priming, in_event, in_events;
    int depth;
    ListKind list, member_list;
    /* The top-level member being read. One that is too large is skipped, and has whole elements at any depth. */
    size_t member_start;
    bool skipping, member_is_events, member_is_distributed_info, key_is_rank;
} Parser;

static size_t consumed(const Parser *parser) {
    return yajl_get_bytes_consumed(parser->yajl);
}

static Place here(const Parser *parser) {
    return AT_BYTE(parser->offset + (int64_t)consumed(parser));
}

static int halt(Parser *parser, ParseStatus status) {
    parser->result.status = status;
    return 0;
}

static int mark_whole(Parser *parser, bool after_value) {
    parser->result.whole = consumed(parser);
    parser->position->depth = parser->depth;
    parser->position->in_events = parser->in_events;
    parser->position->list = parser->list;
    parser->position->after_value = after_value;
    parser->member_start = parser->batch->metadata.length;
    parser->skipping = !parser->in_events && !parser->list && parser->depth > 1;
    return parser->depth > 0;
}

/* An entry is gathered where a member would be, and moves once it is whole. */
static int finish_entry(Parser *parser) {
    Buffer *metadata = &parser->batch->metadata;
    buffer_add(&parser->batch->lists[parser->list], text_from(buffer_text(metadata), parser->member_start));
    metadata->length = parser->member_start;
    return mark_whole(parser, true);
}

/* Called after each value outside an event. */
static int finish_value(Parser *parser) {
    Buffer *metadata = &parser->batch->metadata;
    if (parser->list)
        return parser->depth > 2 || finish_entry(parser);
    if (metadata->length - parser->member_start > LARGEST_KEPT_MEMBER) {
        Text member = text_from(buffer_text(metadata), parser->member_start);
        notes_add(&parser->batch->notes, NOTE_LARGE_KEY, 1, (Place){0}, text_take_until(&member, ':'));
        metadata->length = parser->member_start;
        parser->skipping = true;
    }
    return parser->skipping || parser->depth <= 1 ? mark_whole(parser, true) : 1;
}

static void note_no_phase(Parser *parser, Place place) {
    notes_add(&parser->batch->notes, NOTE_NO_PHASE, 1, place, NO_TEXT);
}

static int on_value_outside_event(Parser *parser, TokenKind kind, Text value) {
    if (parser->priming)
        return 1;
    if (parser->in_events) {
        note_no_phase(parser, here(parser));
        return mark_whole(parser, true);
    }
    if (parser->key_is_rank && parser->depth == 2)
        parser->batch->has_rank = parse_integer(value, &parser->batch->rank);
    if (!parser->skipping)
        copy_token(&parser->batch->metadata, kind, value, ',');
    return finish_value(parser);
}

static int on_value(Parser *parser, TokenKind kind, Text value) {
    if (value.length > MAX_TOKEN_BYTES)
        return halt(parser, PARSE_TOO_LONG);
    if (!parser->in_event)
        return on_value_outside_event(parser, kind, value);
    event_value(&parser->batch->builder, kind, value);
    return 1;
}

/* yajl hands over a string with no escapes where it lies in the text, and any other from a buffer of its own. */
static TokenKind string_kind(const Parser *parser, const unsigned char *string) {
    return (uintptr_t)string - (uintptr_t)parser->text.bytes < parser->text.length ? TOKEN_STRING
                                                                                   : TOKEN_ESCAPED_STRING;
}

static int on_null(void *parser) {
    return on_value(parser, TOKEN_NULL, TEXT("null"));
}

static int on_boolean(void *parser, int value) {
    return on_value(parser, TOKEN_WORD, value ? TEXT("true") : TEXT("false"));
}

static int on_number(void *parser, const char *digits, size_t length) {
    return on_value(parser, TOKEN_NUMBER, (Text){digits, length});
}

static int on_string(void *parser, const unsigned char *string, size_t length) {
    return on_value(parser, string_kind(parser, string), (Text){(const char *)string, length});
}

static int on_key(void *context, const unsigned char *string, size_t length) {
    Parser *parser = context;
    Text key = {(const char *)string, length};
    if (length > MAX_TOKEN_BYTES)
        return halt(parser, PARSE_TOO_LONG);
    if (parser->in_event) {
        event_key(&parser->batch->builder, string_kind(parser, string), key);
    } else if (!parser->priming && !parser->skipping) {
        parser->member_is_events = parser->depth == 1 && text_is(key, "traceEvents");
        parser->member_list = text_is(key, "samples")       ? LIST_SAMPLES
                              : text_is(key, "stackFrames") ? LIST_FRAMES
                                                            : LIST_NONE;
        if (parser->depth == 1)
            parser->member_is_distributed_info = text_is(key, "distributedInfo");
        parser->key_is_rank = parser->member_is_distributed_info && text_is(key, "rank");
        copy_token(&parser->batch->metadata, string_kind(parser, string), key, ':');
    }
    return 1;
}

static int on_open(Parser *parser, char bracket) {
    if (parser->priming)
        return 1;
    if (parser->depth == MAX_DEPTH)
        return halt(parser, PARSE_TOO_DEEP);
    parser->position->open[parser->depth++] = bracket;
    if (parser->in_event) {
        event_open(&parser->batch->builder, bracket);
    } else if (parser->in_events) {
        parser->in_event = true;
        event_start(&parser->batch->builder, here(parser).number - 1);
    } else if (parser->member_is_events && bracket == '[' && parser->depth == 2) {
        parser->batch->metadata.length = parser->member_start;
        parser->in_events = parser->position->saw_events = true;
        parser->member_is_events = false;
        return mark_whole(parser, false);
    } else if (parser->depth == 2 && (parser->member_list == LIST_FRAMES || (parser->member_list && bracket == '['))) {
        parser->batch->metadata.length = parser->member_start;
        parser->list = parser->member_list;
        return mark_whole(parser, false);
    } else if (!parser->skipping) {
        buffer_add_byte(&parser->batch->metadata, bracket);
    }
    return 1;
}

static int finish_event(Parser *parser) {
    EventBuilder *builder = &parser->batch->builder;
    parser->in_event = false;
    if (builder->time_out_of_range)
        return halt(parser, PARSE_TIME_OUT_OF_RANGE);
    if (!event_finish(builder))
        note_no_phase(parser, AT_BYTE(builder->event.offset));
    return mark_whole(parser, true);
}

static int on_close(Parser *parser, char bracket) {
    parser->depth--;
    if (parser->in_event) {
        if (parser->batch->builder.depth == 1)
            return finish_event(parser);
        event_close(&parser->batch->builder, bracket);
        return 1;
    }
    if (parser->list && parser->depth == 1)
        parser->list = LIST_NONE;
    else if (!parser->in_events && !parser->skipping && parser->depth > 0)
        copy_close(&parser->batch->metadata, bracket);
    parser->in_events = false;
    return finish_value(parser);
}

static int on_open_map(void *parser) {
    return on_open(parser, '{');
}

static int on_close_map(void *parser) {
    return on_close(parser, '}');
}

static int on_open_array(void *parser) {
    return on_open(parser, '[');
}

static int on_close_array(void *parser) {
    return on_close(parser, ']');
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open_map,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close_map,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close_array,
};

static yajl_status feed(Parser *parser, Text text) {
    return yajl_parse(parser->yajl, (const unsigned char *)text.bytes, text.length);
}

static void prime(Parser *parser) {
    const Position *position = parser->position;
    parser->priming = true;
    for (int i = 0; i < position->depth; i++) {
        bool has_value = i + 1 < position->depth || position->after_value;
        feed(parser, position->open[i] == '[' ? TEXT("[") : has_value ? TEXT("{\"\":") : TEXT("{"));
    }
    if (position->after_value)
        feed(parser, TEXT("null"));
    parser->priming = false;
}

Parse parse_stretch(Text text, int64_t offset, Position *position, Batch *batch) {
    Parser parser = {
        .text = text,
        .offset = offset,
        .position = position,
        .batch = batch,
        .in_events = position->in_events,
        .depth = position->depth,
        .list = position->list,
        .member_start = batch->metadata.length,
        .skipping = !position->in_events && !position->list && position->depth > 1,
    };
    prepare_events(batch->builder.events = &batch->events);
    parser.yajl = json_parser(&callbacks, &parser);
    prime(&parser);
    if (feed(&parser, text) == yajl_status_error) {
        parser.result.status = PARSE_INVALID;
        json_describe_error(parser.yajl, parser.result.cause, sizeof parser.result.cause);
    }
    parser.result.trouble = text_before(text, consumed(&parser)).length;
    batch->metadata.length = parser.member_start;
    yajl_free(parser.yajl);
    return parser.result;
}

void batch_clear(Batch *batch) {
    batch->events.list.count = 0;
    batch->events.text.length = batch->metadata.length = 0;
    batch->lists[LIST_SAMPLES].length = batch->lists[LIST_FRAMES].length = 0;
    batch->has_rank = false;
    batch->notes = (Notes){0};
}

void batch_free(Batch *batch) {
    free(batch->events.list.items);
    buffer_free(&batch->events.text);
    buffer_free(&batch->metadata);
    buffer_free(&batch->lists[LIST_SAMPLES]);
    buffer_free(&batch->lists[LIST_FRAMES]);
    buffer_free(&batch->builder.template);
    buffer_free(&batch->builder.values);
    free(batch->builder.variables.items);
}
