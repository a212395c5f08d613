#include "import/remains.h"

#include "base/input.h"
#include "base/json.h"

enum { BLOCK_BYTES = 64 << 10 };

typedef enum { NAMED_OTHERWISE, NAMED_AS_LOG, NAMED_AS_DOCUMENT } Naming;

static bool take_extension(Text *name, const char *extensions) {
    size_t dot = text_find_last_byte(*name, '.');
    for (Text rest = text_of(extensions); dot != NOT_FOUND && rest.length;) {
        char extension[16] = {0};
        Text word = text_take_word(&rest);
        memcpy(extension, word.bytes, word.length);
        if (text_is_ignoring_case(text_from(*name, dot + 1), extension)) {
            name->length = dot;
            return true;
        }
    }
    return false;
}

static Naming naming_of(const char *path) {
    Text name = text_base_name(text_of(path));
    bool is_packed = false;
    while (take_extension(&name, "gz zst xz bz2 lz4 zip"))
        is_packed = true;
    if (take_extension(&name, "json jsonl ndjson xml cpuprofile pprof"))
        return NAMED_AS_DOCUMENT;
    if (take_extension(&name, "log txt csv trace folded collapsed"))
        return NAMED_AS_LOG;
    return is_packed && !text_contains(name, ".") && !text_ends(text_of(path), ".zip") ? NAMED_AS_DOCUMENT
                                                                                       : NAMED_OTHERWISE;
}

typedef struct {
    bool has_text, has_nul, has_only_nul, is_cut_off;
} Findings;

/* JSON that is sound as far as it goes, yet does not end, is cut off. XML is if its first tag does not end. */
static Findings look_through(Input *input) {
    Findings found = {.has_only_nul = true};
    Text opening = text_before(text_trim_start(input_peek(input, BLOCK_BYTES)), 1);
    bool is_json = text_is(opening, "{") || text_is(opening, "["), is_open_tag = text_is(opening, "<");
    yajl_handle parser = json_parser(NULL, NULL);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    for (Text block; (block = input_peek(input, BLOCK_BYTES)).length; input_skip(input, block.length)) {
        found.has_text |= text_trim(block).length > 0;
        found.has_nul |= text_find_byte(block, '\0') != NOT_FOUND;
        found.has_only_nul &= !block.bytes[0] && memcmp(block.bytes, block.bytes + 1, block.length - 1) == 0;
        is_open_tag &= text_find_byte(block, '>') == NOT_FOUND;
        is_json = is_json && yajl_parse(parser, (const unsigned char *)block.bytes, block.length) == yajl_status_ok;
    }
    found.is_cut_off = is_open_tag || (is_json && yajl_complete_parse(parser) != yajl_status_ok);
    yajl_free(parser);
    return found;
}

bool is_remains_of_capture(const char *path, Error *error) {
    Naming naming = naming_of(path);
    Input input;
    if (naming == NAMED_OTHERWISE)
        return false;
    Findings found = input_open(&input, path, (ReadObserver){0}, error) ? look_through(&input) : (Findings){0};
    input_close(&input);
    if (found.has_nul && found.has_only_nul)
        error_set(error, ERROR_FAILED, 0, "the file holds only NUL bytes, as a crash or a full disk can leave it");
    else if (found.is_cut_off && naming == NAMED_AS_DOCUMENT)
        error_set(error, ERROR_FAILED, 0, "the file is cut off before anything shows what kind of capture it is");
    else if (found.has_nul || (!found.has_text && naming == NAMED_AS_DOCUMENT))
        error->kind = ERROR_FAILED;
    return error->kind != ERROR_NOT_CAPTURE;
}
