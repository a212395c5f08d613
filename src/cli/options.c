#include "cli/options.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

Call empty_call(void) {
    const char *db = getenv("TSDB_DB");
    return (Call){.db = db && *db ? db : "session.db",
                  .repeat = NO_NUMBER,
                  .rank = NO_NUMBER,
                  .pid = NO_NUMBER,
                  .jobs = NO_NUMBER,
                  .top = NO_NUMBER,
                  .repeats = NO_NUMBER,
                  .max_repeats = NO_NUMBER,
                  .warmup = NO_NUMBER,

                  .filter = {.tid = NO_NUMBER, .step = NO_NUMBER},
                  .width = NO_NUMBER,
                  .minimum = NO_NUMBER,
                  .fail_above = NAN,
                  .min_share = NAN,
                  .branch_threshold = NAN};
}

static const Option *find_among(const Option *option, const char *word) {
    Text rest = text_of(word);
    bool is_long = text_take(&rest, "--");
    Text name = text_take_until(&rest, '=');
    for (; option->name; option++)
        if (is_long ? text_is(name, option->name) : word[0] == '-' && option->letter && word[1] == option->letter)
            return option;
    return NULL;
}

const Option *find_option(const Command *command, const char *word) {
    const Option *own = command ? find_among(command->options, word) : NULL;
    return own ? own : find_among(global_options, word);
}

bool is_choice(const Option *option, const char *value) {
    for (Text rest = text_of(option->value); rest.length;)
        if (text_is(text_take_until(&rest, '|'), value))
            return true;
    return false;
}

static bool store(const Option *option, const char *value, Call *call, Error *error) {
    void *field = (char *)call + option->field;
    Text text = text_of(value);
    int64_t *integer = field;
    double *real = field;
    switch (option->type) {
    case VALUE_NONE:
        *(bool *)field = true;
        return !value || fail_usage(error, "--%s takes no value", option->name);
    case VALUE_INTEGER:
        return (parse_integer(text, integer) && *integer != NO_NUMBER) ||
               fail_usage(error, "--%s takes a whole number, not \"%s\"", option->name, value);
    case VALUE_COUNT:
        return (parse_integer(text, integer) && *integer >= 0 && *integer <= INT32_MAX) ||
               fail_usage(error, "--%s takes a whole number from 0, not \"%s\"", option->name, value);
    case VALUE_NUMBER:
        text.length -= strcmp(option->value, "PERCENT") == 0 && text_ends(text, "%");
        return (parse_real(text, real) && *real >= 0) ||
               fail_usage(error, "--%s takes a number from 0, not \"%s\"", option->name, value);
    case VALUE_LIST:
        PUSH(*(Words *)field, value);
        return text.length || fail_usage(error, "--%s cannot be empty", option->name);
    case VALUE_PAIRS:
        PUSH(*(Words *)field, value);
        return (text_contains(text, "=") && !text_starts(text, "=")) ||
               fail_usage(error, "--%s takes KEY=VALUE, not \"%s\"", option->name, value);
    default:
        *(const char **)field = value;
        if (option->type == VALUE_CHOICE && !is_choice(option, value))
            return fail_usage(error, "--%s takes %s, not \"%s\"", option->name, option->value, value);
        return text.length || fail_usage(error, "--%s cannot be empty", option->name);
    }
}

static const char *attached_value(const char *word) {
    const char *equals = strchr(word, '=');
    return word[1] == '-' ? equals ? equals + 1 : NULL : word[2] ? word + 2 : NULL;
}

/* SQL that opens with a comment has a space where an option cannot. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && word[1] && !is_space(word[strcspn(word, "= \n")]);
}

static bool take_operand(const char *word, const Command **command, Call *call, Error *error) {
    if (*command)
        PUSH(call->operands, word);
    else if (strcmp(word, "help") == 0)
        call->help = true;
    else
        *command = command_named(word);
    return *command || call->help || fail_usage(error, "there is no command named %s", word);
}

/* Takes the option at words[*at], and its value. In "-fe FILE", the letters after a flag are more options. */
static bool take_option(int count, char **words, int *at, const Command *command, Call *call, Error *error) {
    const char *word = words[*at], *value = attached_value(word);
    const Option *option = find_option(command, word);
    for (; option && option->type == VALUE_NONE && value && word[1] != '-'; value = value[1] ? value + 1 : NULL) {
        store(option, NULL, call, error);
        option = find_option(command, (const char[]){'-', value[0], '\0'});
    }
    if (!option)
        return fail_usage(error, command ? "there is no option %s" : "%s must come after a command that takes it",
                          word);
    if (value || option->type == VALUE_NONE)
        return store(option, value, call, error);
    return ++*at < count ? store(option, words[*at], call, error)
                         : fail_usage(error, "--%s needs a value: %s", option->name, option->value);
}

bool parse_words(int count, char **words, const Command **command, Call *call, Error *error) {
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (options_ended || !looks_like_option(word)) {
            if (!take_operand(word, command, call, error))
                return false;
        } else if (!take_option(count, words, &i, *command, call, error)) {
            return false;
        }
    }
    return true;
}
