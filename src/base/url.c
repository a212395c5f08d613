#include "base/url.h"

enum { SHORTEST_TOKEN = 16, LONGEST_SCHEME = 32 };

/* These name modules and files, in which `package@1.2` and `?vue&type=script` are part of the name. */
static const char *const local_schemes[] = {"file", "webpack", "webpack-internal", "turbopack", "rollup", "vite",
                                            "npm",  "jsr"};
static const char *const script_endings[] = {".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".wasm", ".py"};
static const char *const secret_names[] = {"token", "key",  "secret", "pass",    "pwd",    "auth",
                                           "sig",   "cred", "jwt",    "session", "ticket", "code"};

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c);
}

static bool ends_url(char c) {
    return (unsigned char)c <= ' ' || c == '"' || c == '<' || c == '>';
}

static size_t find_any(Text text, const char *set) {
    size_t at = 0;
    while (at < text.length && !is_one_of(text.bytes[at], set))
        at++;
    return at;
}

static bool is_local_scheme(Text before) {
    size_t start = before.length;
    while (start && before.length - start < LONGEST_SCHEME &&
           (is_letter(before.bytes[start - 1]) || before.bytes[start - 1] == '-'))
        start--;
    for (size_t i = 0; i < COUNT_OF(local_schemes); i++)
        if (text_is_ignoring_case(text_from(before, start), local_schemes[i]))
            return true;
    return false;
}

/* Whether what looks like `host:port` has no number for a port, and so is a user and the start of a password. */
static bool has_false_port(Text authority) {
    Text port = text_from(authority, text_find_byte(authority, ':'));
    if (text_starts(authority, "[") || !text_take(&port, ":"))
        return false;
    text_take_digits(&port);
    return port.length && !is_one_of(port.bytes[0], ":),;'\\");
}

/* The length of the `user:password@` that `rest` starts with, or 0. A password may hold @, and even / ? and #. */
static size_t user_length(Text rest, bool is_local) {
    Text authority = text_before(rest, find_any(rest, is_local ? "/?#\\" : "/?#"));
    size_t at = text_find_last_byte(authority, '@');
    if (at != NOT_FOUND)
        return at && (!is_local || text_find_byte(authority, ':') < at) ? at + 1 : 0;
    at = is_local || !has_false_port(authority) ? NOT_FOUND : text_find_byte(rest, '@');
    if (at == NOT_FOUND || rest.bytes[at - 1] == '/')
        return 0;
    Text host = text_from(rest, at);
    return at + text_find_last_byte(text_before(host, find_any(host, "/?#")), '@') + 1;
}

/* Without what a sentence or a stack frame puts after a URL, such as `:12:3)`. */
static Text without_trailer(Text query) {
    while (query.length > 1 && is_one_of(query.bytes[query.length - 1], ")]},;:'\\"))
        query.length--;
    for (int numbers = 0; numbers < 2; numbers++) {
        size_t end = query.length;
        while (is_digit(query.bytes[end - 1]))
            end--;
        if (end < query.length && query.bytes[end - 1] == ':')
            query.length = end - 1;
    }
    return query;
}

static bool names_a_secret(Text query) {
    while (query.length) {
        query = text_from(query, 1);
        Text parameter = text_before(query, find_any(query, "?&#;"));
        size_t equals = text_find_byte(parameter, '=');
        for (size_t i = 0; equals != NOT_FOUND && i < COUNT_OF(secret_names); i++)
            if (text_contains_ignoring_case(text_before(parameter, equals), secret_names[i]))
                return true;
        query = text_from(query, parameter.length);
    }
    return false;
}

/* A long run of a token's characters, or what may be another URL's user. */
static bool holds_token(Text query) {
    size_t run = 0;
    for (size_t i = 0; i < query.length && run < SHORTEST_TOKEN; i++)
        run = is_alphanumeric(query.bytes[i]) || is_one_of(query.bytes[i], "-_.+%") ? run + 1 : 0;
    return run == SHORTEST_TOKEN || text_contains(query, "@") || text_contains(query, "%40");
}

static bool is_script(Text path) {
    for (size_t i = 0; i < COUNT_OF(script_endings); i++)
        if (text_ends(path, script_endings[i]))
            return true;
    return false;
}

/* Shortens one word in place. A query counts even with no scheme before it, as in `/api?token=1`. */
static size_t clean_word(char *word, size_t length) {
    size_t kept = 0;
    bool is_remote = false, has_judged_query = false;
    for (Text rest = {word, length}; rest.length;) {
        Text before = {word, kept}, after = rest;
        size_t copied = 1, dropped = 0;
        if (rest.bytes[0] == ':' && (text_take(&after, "://") || text_take(&after, ":\\/\\/"))) {
            is_remote = !is_local_scheme(before);
            copied = rest.length - after.length;
            dropped = user_length(after, !is_remote);
        } else if (!has_judged_query && (rest.bytes[0] == '?' || rest.bytes[0] == '#')) {
            Text query = without_trailer(rest);
            has_judged_query = true;
            if (is_remote ? is_script(before) || names_a_secret(query) || holds_token(query)
                          : rest.bytes[0] == '?' && names_a_secret(query)) {
                copied = 0;
                dropped = query.length;
            }
        }
        memmove(word + kept, rest.bytes, copied);
        kept += copied;
        rest = text_from(rest, copied + dropped);
    }
    return kept;
}

bool may_hold_url_credentials(Text text) {
    return text_contains(text, "//") || text_contains(text, "\\/\\/") ||
           (text_contains(text, "?") && text_contains(text, "="));
}

size_t remove_url_credentials(char *bytes, size_t length) {
    if (!may_hold_url_credentials((Text){bytes, length}))
        return length;
    size_t kept = 0;
    for (size_t start = 0, end; start < length; start = end + 1) {
        for (end = start; end < length && !ends_url(bytes[end]);)
            end++;
        size_t cleaned = clean_word(bytes + start, end - start);
        memmove(bytes + kept, bytes + start, cleaned);
        kept += cleaned;
        if (end < length)
            bytes[kept++] = bytes[end];
    }
    return kept;
}
