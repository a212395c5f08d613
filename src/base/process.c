#include "base/process.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static atomic_int signalled;
static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_exit_lock;
static void (*held_undo)(void *context);
static void *held_context;
static const char *_Atomic temporary_file;

static void on_signal(int number) {
    signalled = number;
}

void catch_signals(void) {
    /* No SA_RESTART, so that a blocked read returns. */
    struct sigaction stop = {.sa_handler = on_signal}, ignore = {.sa_handler = SIG_IGN}, hangup;
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* Respects nohup. */
        sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

bool interrupted(void) {
    return signalled;
}

void end_if_interrupted(void) {
    if (!signalled)
        return;
    sigaction(signalled, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signalled);
}

void fatal_block(void) {
    if (!has_exit_lock)
        pthread_mutex_lock(&exit_lock);
    has_exit_lock = true;
}

void fatal_unblock(void) {
    has_exit_lock = false;
    pthread_mutex_unlock(&exit_lock);
}

void fatal_hold(void (*undo)(void *context), void *context) {
    fatal_block();
    held_undo = undo;
    held_context = context;
}

void fatal_release(void) {
    held_undo = NULL;
    fatal_unblock();
}

void fatal_removes(const char *path) {
    temporary_file = path;
}

void fatal(const char *cause) {
    fatal_block();
    if (held_undo)
        held_undo(held_context);
    const char *path = temporary_file;
    if (path)
        unlink(path);
    fprintf(stderr, "tsdb: %s\n      Unfinished work was rolled back.\n", cause);
    _exit(1);
}

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t now_ms(void) {
    return now_ns() / 1000000;
}

int processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (int)count;
}
