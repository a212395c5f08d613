/* V8's CPU profiles, whether a file of their own or pieces in a trace. */
#ifndef TSDB_IMPORT_V8_PROFILE_H
#define TSDB_IMPORT_V8_PROFILE_H

#include <yajl/yajl_parse.h>

#include "import/format.h"

/* The most that one node or sample may count for, so that no sum overflows. */
#define LARGEST_WEIGHT INT32_MAX

typedef struct {
    int64_t id, parent; /* The parent may be NO_NUMBER. */
    int64_t hits;
    Frame frame;
    bool is_root;
} V8Node;

typedef struct {
    int64_t parent, child;
} V8Edge;

/* Who started a profile, from the least preferred to the most. */
typedef enum { SOURCE_OTHER, SOURCE_INSPECTOR, SOURCE_INTERNAL } V8Source;

/* Zero-initialise it. */
typedef struct {
    VECTOR(V8Node) nodes;
    VECTOR(V8Edge) edges;
    VECTOR(int64_t) leaves, deltas_ns;
    int64_t start_ns;
    bool has_start, has_deltas; /* The list of deltas may be there, and empty. */
    V8Source source;
    const char *flaw; /* The first value that made no sense. Its sample or node was left out. */
} V8Profile;

/* Adds to the profile what a JSON object has of one, in its own members or those of a wrapper. */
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

/* Cuts a script's URL down to what may be stored. */
void v8_clean_url(Buffer *url);

/* A function with no name is called after its script and line. */
Frame v8_frame(Layer *layer, Text function, Text url, uint32_t line);

/* Finds the stack of each of the profile's leaves. Here and below, damage is reported at the layer's place. */
bool v8_find_stacks(Reading *reading, const V8Profile *profile, Index *stacks);

/* Sorts one thread's samples. Each lasts until the next in time, and the last has no length. */
void v8_find_lengths(Layer *layer, Sample *samples, Index count);

/* A profile with no timeDeltas gives samples with no times. */
bool v8_add_samples(Reading *reading, const V8Profile *profile, Index track);
void v8_profile_free(V8Profile *profile);

#endif
