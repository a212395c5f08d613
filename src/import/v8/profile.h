/* V8's CPU profiles, whether a file of their own or pieces in a trace. */
#ifndef TSDB_IMPORT_V8_PROFILE_H
#define TSDB_IMPORT_V8_PROFILE_H

#include <yajl/yajl_parse.h>

#include "import/format.h"

typedef struct {
    int64_t id, parent; /* The parent may be NO_NUMBER. */
    Frame frame;
    bool is_root;
} V8Node;

typedef struct {
    int64_t parent, child;
} V8Edge;

/* Zero-initialise it. */
typedef struct {
    VECTOR(V8Node) nodes;
    VECTOR(V8Edge) edges;
    VECTOR(int64_t) leaves, deltas_ns;
    int64_t start_ns;
    bool has_start;
    const char *flaw; /* The first value that made no sense. Its sample or node was left out. */
} V8Profile;

/* Adds to the profile what a JSON object has of one, in its own members or those of "data" and "cpuProfile". */
typedef struct V8Parser V8Parser;
V8Parser *v8_parser_new(Layer *layer, V8Profile *profile);
yajl_handle v8_parser_handle(const V8Parser *parser);

/* How many brackets are open. The parser stops if that passes MAX_DEPTH. */
int v8_parser_depth(const V8Parser *parser);

/* How many tokens it has had. */
int64_t v8_parser_tokens(const V8Parser *parser);
void v8_parser_free(V8Parser *parser);

/* Moves all of `piece` to the end of `profile`. */
void v8_profile_append(V8Profile *profile, V8Profile *piece);

/* Damage is reported at the layer's place. */
bool v8_add_samples(Reading *reading, const V8Profile *profile, Index track);
void v8_profile_free(V8Profile *profile);

#endif
