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
    AT_SOURCE,
    AT_ID,
    AT_HITS,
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
    {"profile", IN_PROFILE, IN_PROFILE},
    {"result", IN_PROFILE, IN_PROFILE},
    {"params", IN_PROFILE, IN_PROFILE},
    {"nodes", IN_PROFILE, IN_NODES},
    {"samples", IN_PROFILE, IN_SAMPLES},
    {"timeDeltas", IN_PROFILE, IN_DELTAS},
    {"startTime", IN_PROFILE, AT_START_TIME},
    {"source", IN_PROFILE, AT_SOURCE},
    {"id", IN_NODE, AT_ID},
    {"hitCount", IN_NODE, AT_HITS},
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
    Index second_deltas; /* Where a second list starts among the profile's deltas, or 0. */
    int deltas_depth;
    bool second_is_outer;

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
void v8_clean_url(Buffer *url) {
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
    case AT_SOURCE:
        parser->profile->source = text_is(value, "Internal")    ? SOURCE_INTERNAL
                                  : text_is(value, "Inspector") ? SOURCE_INSPECTOR
                                                                : SOURCE_OTHER;
        break;
    case AT_HITS:
        parser->node.hits = as_integer(value);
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
        replace(&parser->url, value);
        v8_clean_url(&parser->url);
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
    if (spot == IN_DELTAS) {
        parser->profile->has_deltas = true;
        parser->second_deltas = parser->profile->deltas_ns.count;
        parser->second_is_outer = parser->depth < parser->deltas_depth;
        parser->deltas_depth = parser->depth;
    }
    return open_bracket(parser, is_wanted ? spot : IN_OTHER);
}

/* Of lists both in cpuProfile and beside it, DevTools reads the outer. The inner counts if it alone fits. */
static void choose_deltas(V8Parser *parser) {
    V8Profile *profile = parser->profile;
    int64_t *deltas = profile->deltas_ns.items;
    Index counts[] = {parser->second_deltas, profile->deltas_ns.count - parser->second_deltas};
    bool second = parser->second_is_outer;
    if (counts[second] != profile->leaves.count && counts[!second] == profile->leaves.count)
        second = !second;
    if (counts[1] && (counts[0] != counts[1] || memcmp(deltas, deltas + counts[0], counts[0] * sizeof *deltas) != 0))
        layer_note(parser->layer, NOTE_UNREAD_FIELDS, TEXT("a second list of timeDeltas, which differs"));
    if (second)
        memmove(deltas, deltas + counts[0], counts[1] * sizeof *deltas);
    profile->deltas_ns.count = counts[second];
    if (counts[1])
        layer_used_rule(parser->layer, "profile_samples");
}

Frame v8_frame(Layer *layer, Text function, Text url, uint32_t line) {
    Frame frame = {.file = url.length ? layer_string(layer, url) : 0, .line = line};
    Text script = text_base_name(url);
    Buffer name = {0};
    if (!function.length) {
        buffer_add_string(&name, script.length ? "(anonymous " : "(anonymous");
        buffer_add(&name, script);
        if (script.length)
            buffer_printf(&name, ":%u", line);
        buffer_add_byte(&name, ')');
    }
    frame.symbol = layer_string(layer, function.length ? function : buffer_text(&name));
    buffer_free(&name);
    return frame;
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
    bool has_line = parser->line_number >= 0 && parser->line_number < UINT32_MAX;
    node->is_root = text_is(buffer_text(&parser->function), "(root)");
    node->frame = v8_frame(parser->layer, buffer_text(&parser->function), buffer_text(&parser->url),
                           has_line ? (uint32_t)parser->line_number + 1 : 0);
    PUSH(profile->nodes, *node);
}

static int on_close(void *context) {
    V8Parser *parser = context;
    if (innermost(parser) == IN_NODE)
        finish_node(parser);
    if (--parser->depth == 0 && parser->second_deltas)
        choose_deltas(parser);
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
