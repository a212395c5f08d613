#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/url.h"
#include "base/utf8.h"

void error_set(Error *error, ErrorKind kind, int64_t line, const char *format, ...) {
    Error made = {.kind = kind, .line = line}; /* A copy, since the arguments may point into *error. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    made.message[remove_url_credentials(made.message, strlen(made.message))] = '\0';
    *error = made;
}

void error_name_file(Error *error, const char *path) {
    if (error->line)
        error_set(error, error->kind, 0, "%s, line %" PRId64 ": %s", path, error->line, error->message);
    else
        error_set(error, error->kind, 0, "%s: %s", path, error->message);
}

/* Allocates nothing, so that work which was committed is always reported. */
__attribute__((format(printf, 2, 0))) static void print_line(const char *lead, const char *format, va_list arguments) {
    char line[4096];
    vsnprintf(line, sizeof line, format, arguments);
    for (size_t at = 0, end = strlen(line); at < end;) {
        Character character = utf8_decode((Text){line + at, end - at});
        if (!character.valid || is_control(character.code))
            memset(line + at, '?', character.length);
        at += character.length;
    }
    fprintf(stderr, "%s%s\n", lead, line);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("tsdb: ", format, arguments);
    va_end(arguments);
}

void say_lines(Text lines) {
    while (lines.length) {
        Text line = text_take_until(&lines, '\n');
        say("%.*s", (int)line.length, line.bytes);
    }
}

void say_more(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("      ", format, arguments);
    va_end(arguments);
}

void say_error(const Error *error) {
    Text rest = text_of(error->message), line = error->has_lines ? text_take_until(&rest, '\n') : rest;
    say("%.*s", (int)line.length, line.bytes);
    while (error->has_lines && rest.length) {
        line = text_take_until(&rest, '\n');
        say_more("%.*s", (int)line.length, line.bytes);
    }
    if (error->kind == ERROR_DAMAGED)
        say_more("Nothing was imported from it. --salvage takes the records that are sound.");
}
