#include "layer/secrets.h"

#include "base/json.h"
#include "base/url.h"
#include "layer/command_line.h"

/* A message may have cut off the closing quote. */
static bool add_process_frame(Buffer *out, Text text, size_t start) {
    Text rest = text_from(text, start);
    size_t end = text_ends(rest, "\"") ? rest.length - 1 : rest.length;
    buffer_add(out, text_before(text, start));
    if (!add_without_arguments(out, text_before(rest, end), SURELY_COMMAND))
        return false;
    buffer_add_byte(out, '"');
    return true;
}

static bool has_option(Text text) {
    for (size_t at = 0; (at = text_find_byte(text = text_from(text, at + 1), '-')) != NOT_FOUND;)
        if (text.bytes[at - 1] == ' ')
            return true;
    return false;
}

static Text clean_text(Text text, CommandOdds odds, Buffer *scratch) {
    size_t command = find_process_command(text);
    scratch->length = 0;
    bool is_cut = command != NOT_FOUND
                      ? add_process_frame(scratch, text, command)
                      : (odds != UNLIKELY_COMMAND || has_option(text)) && add_without_arguments(scratch, text, odds);
    if (!is_cut) {
        if (!may_hold_url_credentials(text))
            return text;
        scratch->length = 0;
        buffer_add(scratch, text);
    }
    scratch->length = remove_url_credentials(scratch->bytes, scratch->length);
    return is_cut || scratch->length < text.length ? buffer_text(scratch) : text;
}

Text without_secrets(Text text, Buffer *scratch) {
    return clean_text(text, UNLIKELY_COMMAND, scratch);
}

Text title_without_secrets(Text title, Buffer *scratch) {
    return clean_text(title, LIKELY_COMMAND, scratch);
}

typedef enum { HOLDS_ANYTHING, HOLDS_COMMAND_LINE, HOLDS_COMMAND, HOLDS_TITLE, HOLDS_ENVIRONMENT } Meaning;

/* Keys are known by their last words, whatever their case and whatever lies between those. */
static const struct {
    const char *ending;
    Meaning meaning;
} telling_keys[] = {
    {"commandline", HOLDS_COMMAND_LINE},
    {"cmdline", HOLDS_COMMAND_LINE},
    {"argv", HOLDS_COMMAND_LINE},
    {"commandlineargs", HOLDS_COMMAND_LINE},
    {"commandlinearguments", HOLDS_COMMAND_LINE},
    {"command", HOLDS_COMMAND},
    {"cmd", HOLDS_COMMAND},
    {"args", HOLDS_TITLE},
    {"arguments", HOLDS_TITLE},
    {"invocation", HOLDS_TITLE},
    {"title", HOLDS_TITLE},
    {"processname", HOLDS_TITLE},
    {"threadname", HOLDS_TITLE},
    {"targetname", HOLDS_TITLE},
    {"env", HOLDS_ENVIRONMENT},
    {"envs", HOLDS_ENVIRONMENT},
    {"envp", HOLDS_ENVIRONMENT},
    {"envvars", HOLDS_ENVIRONMENT},
    {"environ", HOLDS_ENVIRONMENT},
    {"environment", HOLDS_ENVIRONMENT},
    {"environmentvariables", HOLDS_ENVIRONMENT},
};

static bool key_ends(Text key, const char *ending) {
    size_t at = key.length;
    for (size_t left = strlen(ending); left; left--) {
        while (at && !is_letter(key.bytes[at - 1]))
            at--;
        if (!at || (key.bytes[--at] | ('a' - 'A')) != ending[left - 1])
            return false;
    }
    return !at || !is_letter(key.bytes[at - 1]) || (key.bytes[at] < 'a' && key.bytes[at - 1] >= 'a');
}

static Meaning meaning_of(Text key) {
    for (size_t i = 0; key.length && i < COUNT_OF(telling_keys); i++)
        if (key_ends(key, telling_keys[i].ending))
            return telling_keys[i].meaning;
    return HOLDS_ANYTHING;
}

typedef struct {
    Text json;
    bool is_metadata;
    Buffer *out;
    size_t passed; /* How much of `json` has a counterpart in `out`; 0 while all is clean. */
    Buffer decoded, cleaned;
} JsonCleaner;

static CommandOdds odds_of(const JsonCleaner *cleaner, Meaning meaning) {
    if (meaning == HOLDS_COMMAND_LINE || (meaning == HOLDS_COMMAND && cleaner->is_metadata))
        return SURELY_COMMAND;
    return meaning == HOLDS_COMMAND || meaning == HOLDS_TITLE ? LIKELY_COMMAND : UNLIKELY_COMMAND;
}

/* Returns where the caller adds what stands for `value`. */
static Buffer *replace(JsonCleaner *cleaner, Text value) {
    size_t start = (size_t)(value.bytes - cleaner->json.bytes);
    buffer_add(cleaner->out, text_from(text_before(cleaner->json, start), cleaner->passed));
    cleaner->passed = start + value.length;
    return cleaner->out;
}

/* Every secret has one of these bytes, and most strings have none. */
static bool is_single_name(Text string) {
    for (size_t i = 0; i < string.length; i++) {
        char c = string.bytes[i];
        if (c == ' ' || c == '/' || c == '=' || c == '\\')
            return false;
    }
    return true;
}

static void clean_string(JsonCleaner *cleaner, Text key, Text string) {
    if (is_single_name(string))
        return;
    cleaner->decoded.length = 0;
    json_add_unquoted(&cleaner->decoded, string);
    Meaning meaning = meaning_of(key);
    Text text = buffer_text(&cleaner->decoded);
    Text cleaned = meaning == HOLDS_ENVIRONMENT && text_contains(text, "=")
                       ? TEXT("")
                       : clean_text(text, odds_of(cleaner, meaning), &cleaner->cleaned);
    if (was_cleaned(text, cleaned))
        json_add_string(replace(cleaner, string), cleaned);
}

/* Returns whether it replaced the array. */
static bool clean_argv(JsonCleaner *cleaner, Text array, CommandOdds odds) {
    Words words = {0};
    Buffer decoded = {0};
    buffer_reserve(&decoded, array.length); /* So that the words never move. */
    bool is_argv = text_starts(array, "[\"");
    for (Text rest = text_from(array, 1); is_argv && rest.length;) {
        size_t start = decoded.length;
        json_add_unquoted(&decoded, json_take_value(&rest));
        PUSH(words, text_from(buffer_text(&decoded), start));
    }
    bool is_cut = is_argv && drop_argument_words(&words, odds);
    if (is_cut) {
        Buffer *out = replace(cleaner, array);
        buffer_add_byte(out, '[');
        for (Index i = 0; i < words.count; i++) {
            json_separate(out);
            json_add_string(out, without_secrets(words.items[i], &cleaner->cleaned));
        }
        buffer_add_byte(out, ']');
    }
    free(words.items);
    buffer_free(&decoded);
    return is_cut;
}

/* `rest` starts with the array or object that is the key's value. Returns its length if it was replaced, or else 0. */
static size_t clean_container(JsonCleaner *cleaner, Text key, Text rest) {
    Meaning meaning = meaning_of(key);
    bool is_array = rest.bytes[0] == '[';
    if (meaning == HOLDS_ANYTHING || !(is_array || meaning == HOLDS_ENVIRONMENT || meaning == HOLDS_COMMAND_LINE))
        return 0;
    Text value = json_take_value(&rest);
    if (is_array && meaning != HOLDS_ENVIRONMENT && !text_starts(value, "[{") && !text_starts(value, "[["))
        return clean_argv(cleaner, value, odds_of(cleaner, meaning)) ? value.length : 0;
    if (!text_contains(value, "\"") || meaning == HOLDS_COMMAND || meaning == HOLDS_TITLE)
        return 0;
    buffer_add_string(replace(cleaner, value), is_array ? "[]" : "{}");
    return value.length;
}

/* Goes from string to string, so depth costs nothing. */
static Text clean_json(Text json, bool is_metadata, Buffer *scratch) {
    JsonCleaner cleaner = {.json = json, .is_metadata = is_metadata, .out = scratch};
    scratch->length = 0;
    for (Text rest = json, key = NO_TEXT; (rest = text_from(rest, text_find_byte(rest, '"'))).length;) {
        Text string = json_take_string(&rest);
        clean_string(&cleaner, key, string);
        bool is_key = text_take(&rest, ":");
        key = is_key && text_starts(rest, "\"") ? string : NO_TEXT;
        if (is_key && (text_starts(rest, "[") || text_starts(rest, "{")))
            rest = text_from(rest, clean_container(&cleaner, string, rest));
    }
    buffer_free(&cleaner.decoded);
    buffer_free(&cleaner.cleaned);
    if (!cleaner.passed)
        return json;
    buffer_add(scratch, text_from(json, cleaner.passed));
    return buffer_text(scratch);
}

Text json_without_secrets(Text json, Buffer *scratch) {
    return clean_json(json, false, scratch);
}

Text metadata_without_secrets(Text json, Buffer *scratch) {
    return clean_json(json, true, scratch);
}
