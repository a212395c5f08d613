/* A function that can fail returns false and fills in its Error. Only the command line prints one. */
#ifndef TSDB_BASE_ERROR_H
#define TSDB_BASE_ERROR_H

#include "base/buffer.h"

typedef enum {
    ERROR_NONE,
    ERROR_FAILED,
    ERROR_USAGE,       /* The command line is wrong. */
    ERROR_DAMAGED,     /* --salvage would get past it. */
    ERROR_NOT_CAPTURE, /* A folder import passes over such a file. */
    ERROR_INTERRUPTED,
} ErrorKind;

typedef struct {
    ErrorKind kind;
    int64_t line;   /* In the input; 0 when there is none. */
    bool has_lines; /* The line breaks in the message are its own, and not from a name that it quotes. */
    char message[2048];
} Error;

PRINTF_LIKE(4) void error_set(Error *error, ErrorKind kind, int64_t line, const char *format, ...);

/* Each evaluates to false, for `return fail(...)`. */
#define fail_as(error, kind, line, ...) (error_set(error, kind, line, __VA_ARGS__), false)
#define fail(error, ...) fail_as(error, ERROR_FAILED, 0, __VA_ARGS__)
#define fail_at(error, line, ...) fail_as(error, ERROR_FAILED, line, __VA_ARGS__)
#define fail_usage(error, ...) fail_as(error, ERROR_USAGE, 0, __VA_ARGS__)
#define fail_damaged(error, line, ...) fail_as(error, ERROR_DAMAGED, line, __VA_ARGS__)
#define fail_interrupted(error) fail_as(error, ERROR_INTERRUPTED, 0, "interrupted; unfinished work was rolled back")

/* Puts "PATH, line N: " before the message. */
void error_name_file(Error *error, const char *path);

/* Prints "tsdb: " and a message on standard error, free of control codes. */
PRINTF_LIKE(1) void say(const char *format, ...);

/* Says what went wrong, and for damage that --salvage exists. */
void say_error(const Error *error);

/* Says each line of the text. */
void say_lines(Text lines);

/* Like say, for a line that continues the message before it. */
PRINTF_LIKE(1) void say_more(const char *format, ...);

#endif
