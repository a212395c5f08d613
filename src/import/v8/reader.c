/* A .cpuprofile, as Node and DevTools save it. */
#include "base/json.h"
#include "import/v8/profile.h"
#include "layer/stacks.h"

enum { HEAD_BYTES = 4096, BLOCK_BYTES = 1 << 20 };

static Certainty recognizes_v8(Input *input) {
    Text head = text_trim_start(text_before(input_peek(input, HEAD_BYTES), HEAD_BYTES));
    return text_starts(head, "{") && text_contains(head, "\"nodes\"") && text_contains(head, "\"callFrame\"") &&
                   !text_contains(head, "\"traceEvents\"")
               ? SURELY
               : SURELY_NOT;
}

static bool explain_stop(Reading *reading, V8Parser *parser, Text block, int64_t offset) {
    char cause[128];
    reading->layer->place =
        AT_BYTE(offset + smaller((int64_t)yajl_get_bytes_consumed(v8_parser_handle(parser)), (int64_t)block.length));
    if (v8_parser_depth(parser) > MAX_DEPTH)
        return fail(reading->error, "at byte %lld, the JSON is " TOO_DEEP, (long long)reading->layer->place.number);
    json_describe_error(v8_parser_handle(parser), cause, sizeof cause);
    return damaged_here(reading, "the JSON is not valid: %s", cause);
}

static bool parse_all(Reading *reading, V8Parser *parser) {
    int64_t offset = 0, tokens = 0, last_token = 0;
    for (Text block; (block = input_peek(reading->input, BLOCK_BYTES)).length;) {
        if (yajl_parse(v8_parser_handle(parser), (const unsigned char *)block.bytes, block.length) != yajl_status_ok)
            return explain_stop(reading, parser, block, offset);
        input_skip(reading->input, block.length);
        offset += (int64_t)block.length;
        last_token = tokens == v8_parser_tokens(parser) && text_trim(block).length ? last_token : offset;
        tokens = v8_parser_tokens(parser);
        if (offset - last_token > MAX_TOKEN_BYTES)
            return fail(reading->error, "after byte %lld, a JSON value is " TOO_LONG, (long long)last_token);
    }
    reading->layer->place = AT_BYTE(offset);
    /* yajl is not told of the end, since it would take half a number for a whole one. */
    return !v8_parser_depth(parser) || damaged_here(reading, "the profile is cut off");
}

static bool read_v8(Reading *reading) {
    Layer *layer = reading->layer;
    V8Profile profile = {0};
    V8Parser *parser = v8_parser_new(layer, &profile);
    bool ok = parse_all(reading, parser), is_salvaged = layer->notes.kinds[NOTE_DAMAGE_SKIPPED].count;
    layer->place = (Place){0};
    if (ok && is_salvaged && !(profile.leaves.count && profile.deltas_ns.count))
        ok = fail(reading->error, "the profile is damaged before any sample has its time, so nothing can be salvaged");
    if (ok && !profile.nodes.count)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0, "this JSON has no nodes, so it is not a .cpuprofile");
    ok = ok && v8_add_samples(reading, &profile, layer_track(layer, (Track){.kind = TRACK_THREAD}));
    if (ok && !layer->samples.count) {
        layer_metric(layer, TEXT("time"), TEXT("ns"));
        layer_metric(layer, TEXT("samples"), TEXT("samples"));
    }
    v8_parser_free(parser);
    v8_profile_free(&profile);
    return ok;
}

const Format v8_format = {.name = "v8", .recognizes = recognizes_v8, .read = read_v8};
