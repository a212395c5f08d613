/* How the process ends early: Ctrl-C, and the failures that no caller can recover from. */
#ifndef TSDB_BASE_PROCESS_H
#define TSDB_BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* Turns SIGINT, SIGTERM and SIGHUP into a flag, and a closed pipe or a file size limit into a write error. */
void catch_signals(void);

/* Whether one of those signals came. Long loops ask, and fail with fail_interrupted. */
bool interrupted(void);

/* Once all is tidied up: dies of that signal, if one came. A shell's loop stops only for a program that does. */
void end_if_interrupted(void);

/* Undoes unfinished work, prints `cause` and exits with status 1. Any thread may call it. */
_Noreturn void fatal(const char *cause);

/* Between these two calls, fatal() on this thread runs `undo` first, and on another thread waits for the release.
 * The holder must therefore not wait for other threads, but between the two calls after them. */
void fatal_hold(void (*undo)(void *context), void *context);
void fatal_release(void);

/* Between these two calls the holder leaves its work alone, so that any thread's fatal() may undo it at once. */
void fatal_unblock(void);
void fatal_block(void);

/* Names a temporary file for fatal() to remove, or NULL for none. */
void fatal_removes(const char *path);

int processor_count(void);

/* A steady clock. */
int64_t now_ns(void);
int64_t now_ms(void);

#endif
