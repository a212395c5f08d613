/* The JSON of a V8 profile. */
#include "base/json.h"
#include "base/url.h"
#include "import/v8/profile.h"

typedef enum {
    IN_OTHER,
    IN_PROFILE,
    IN_NODES,
    IN_NODE,
    IN_CALL_FRAME,
    IN_CHILDREN,
    IN_SAMPLES,
    IN_DELTAS,
    AT_START_TIME,
    AT_ID,
    AT_PARENT,
    AT_FUNCTION,
    AT_URL,
    AT_LINE_NUMBER,
} Spot;

static const struct {
    const char *key;
    Spot within, spot;
} members[] = {
    {"data", IN_PROFILE, IN_PROFILE},
    {"cpuProfile", IN_PROFILE, IN_PROFILE},
    {"nodes", IN_PROFILE, IN_NODES},
    {"samples", IN_PROFILE, IN_SAMPLES},
    {"timeDeltas", IN_PROFILE, IN_DELTAS},
    {"startTime", IN_PROFILE, AT_START_TIME},
    {"id", IN_NODE, AT_ID},
    {"parent", IN_NODE, AT_PARENT},
    {"children", IN_NODE, IN_CHILDREN},
    {"callFrame", IN_NODE, IN_CALL_FRAME},
    {"functionName", IN_CALL_FRAME, AT_FUNCTION},
    {"url", IN_CALL_FRAME, AT_URL},
    {"lineNumber", IN_CALL_FRAME, AT_LINE_NUMBER},
};

struct V8Parser {
    Layer *layer;
    V8Profile *profile;
    yajl_handle handle;
    Spot open[MAX_DEPTH + 1], member;
    int depth;
    int64_t tokens;

    V8Node node;
    Index first_edge;
    int64_t line_number;
    Buffer function, url;
};

static Spot innermost(const V8Parser *parser) {
    return parser->open[parser->depth];
}

static void note_flaw(V8Parser *parser, const char *flaw) {
    parser->profile->flaw = parser->profile->flaw ? parser->profile->flaw : flaw;
}

static int64_t as_integer(Text text) {
    int64_t number;
    return parse_scaled(text, 0, &number) == NUMBER_OK ? number : NO_NUMBER;
}

static int64_t as_time(V8Parser *parser, Text microseconds) {
    int64_t ns;
    if (parse_scaled(microseconds, 3, &ns) == NUMBER_OK && llabs(ns) <= TIME_LIMIT_NS)
        return ns;
    note_flaw(parser, "a time is no number, or is out of range");
    return 0;
}

static void replace(Buffer *buffer, Text text) {
    buffer->length = 0;
    buffer_add(buffer, text);
}

/* Credentials go first, since a password may hold ? or #, and the end of the URL names anonymous functions. */
static void replace_url(Buffer *url, Text text) {
    replace(url, text);
    url->length = remove_url_credentials(url->bytes, url->length);
    url->length = text_before(buffer_text(url), text_find_byte(buffer_text(url), '?')).length;
    url->length = text_before(buffer_text(url), text_find_byte(buffer_text(url), '#')).length;
}

static void take_member(V8Parser *parser, Text value) {
    switch (parser->member) {
    case AT_START_TIME:
        parser->profile->start_ns = as_time(parser, value);
        parser->profile->has_start = true;
        break;
    case AT_ID:
        parser->node.id = as_integer(value);
        break;
    case AT_PARENT:
        parser->node.parent = as_integer(value);
        break;
    case AT_LINE_NUMBER:
        parser->line_number = as_integer(value);
        break;
    case AT_FUNCTION:
        replace(&parser->function, value);
        break;
    case AT_URL:
        replace_url(&parser->url, value);
        break;
    default:
        break;
    }
}

static int on_value(V8Parser *parser, Text value) {
    V8Profile *profile = parser->profile;
    parser->tokens++;
    if (innermost(parser) == IN_SAMPLES) {
        PUSH(profile->leaves, as_integer(value));
        if (LAST(profile->leaves) == NO_NUMBER)
            note_flaw(parser, "a sample is not the id of a node");
    } else if (innermost(parser) == IN_DELTAS) {
        PUSH(profile->deltas_ns, as_time(parser, value));
    } else if (innermost(parser) == IN_CHILDREN) {
        PUSH(profile->edges, (V8Edge){NO_NUMBER, as_integer(value)});
    } else if (value.bytes) {
        take_member(parser, value);
    }
    parser->member = IN_OTHER;
    return true;
}

static int on_null(void *parser) {
    return on_value(parser, NO_TEXT);
}

static int on_boolean(void *parser, int value) {
    (void)value;
    return on_value(parser, NO_TEXT);
}

static int on_number(void *parser, const char *digits, size_t length) {
    return on_value(parser, (Text){digits, length});
}

static int on_string(void *parser, const unsigned char *bytes, size_t length) {
    return on_value(parser, (Text){(const char *)bytes, length});
}

static int on_key(void *context, const unsigned char *bytes, size_t length) {
    V8Parser *parser = context;
    parser->tokens++;
    parser->member = IN_OTHER;
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (members[i].within == innermost(parser) && text_is((Text){(const char *)bytes, length}, members[i].key))
            parser->member = members[i].spot;
    return true;
}

static int open_bracket(V8Parser *parser, Spot spot) {
    parser->tokens++;
    parser->member = IN_OTHER;
    if (++parser->depth > MAX_DEPTH)
        return false;
    parser->open[parser->depth] = spot;
    return true;
}

static int on_object(void *context) {
    V8Parser *parser = context;
    if (innermost(parser) != IN_NODES) {
        bool is_wanted = parser->member == IN_PROFILE || parser->member == IN_CALL_FRAME;
        return open_bracket(parser, is_wanted ? parser->member : IN_OTHER);
    }
    parser->node = (V8Node){.id = NO_NUMBER, .parent = NO_NUMBER};
    parser->first_edge = parser->profile->edges.count;
    parser->line_number = -1;
    parser->function.length = parser->url.length = 0;
    return open_bracket(parser, IN_NODE);
}

static int on_array(void *context) {
    V8Parser *parser = context;
    Spot spot = parser->member;
    bool is_wanted = spot == IN_NODES || spot == IN_CHILDREN || spot == IN_SAMPLES || spot == IN_DELTAS;
    return open_bracket(parser, is_wanted ? spot : IN_OTHER);
}

static void finish_node(V8Parser *parser) {
    V8Profile *profile = parser->profile;
    V8Node *node = &parser->node;
    if (node->id == NO_NUMBER) {
        note_flaw(parser, "a node has no id");
        return;
    }
    for (Index i = parser->first_edge; i < profile->edges.count; i++)
        profile->edges.items[i].parent = node->id;
    Text url = buffer_text(&parser->url), script = text_base_name(url);
    node->is_root = text_is(buffer_text(&parser->function), "(root)");
    node->frame.file = url.length ? layer_string(parser->layer, url) : 0;
    node->frame.line =
        parser->line_number >= 0 && parser->line_number < UINT32_MAX ? (uint32_t)parser->line_number + 1 : 0;
    if (!parser->function.length) {
        buffer_add_string(&parser->function, script.length ? "(anonymous " : "(anonymous");
        buffer_add(&parser->function, script);
        if (script.length)
            buffer_printf(&parser->function, ":%u", node->frame.line);
        buffer_add_byte(&parser->function, ')');
    }
    node->frame.symbol = layer_string(parser->layer, buffer_text(&parser->function));
    PUSH(profile->nodes, *node);
}

static int on_close(void *context) {
    V8Parser *parser = context;
    if (innermost(parser) == IN_NODE)
        finish_node(parser);
    parser->depth--;
    parser->tokens++;
    parser->member = IN_OTHER;
    return true;
}

V8Parser *v8_parser_new(Layer *layer, V8Profile *profile) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,     NULL,     on_number, on_string,
                                             on_object, on_key,     on_close, on_array, on_close};
    V8Parser *parser = allocate(1, sizeof *parser);
    *parser = (V8Parser){layer, profile, json_parser(&callbacks, parser), .member = IN_PROFILE};
    return parser;
}

yajl_handle v8_parser_handle(const V8Parser *parser) {
    return parser->handle;
}

int v8_parser_depth(const V8Parser *parser) {
    return parser->depth;
}

int64_t v8_parser_tokens(const V8Parser *parser) {
    return parser->tokens;
}

void v8_parser_free(V8Parser *parser) {
    yajl_free(parser->handle);
    buffer_free(&parser->function);
    buffer_free(&parser->url);
    free(parser);
}
