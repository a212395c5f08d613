#include "base/process.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static atomic_bool signalled;
static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local void (*held_undo)(void *context);
static _Thread_local void *held_context;
static const char *_Atomic temporary_file;

static void on_signal(int number) {
    (void)number;
    signalled = true;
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

void fatal_hold(void (*undo)(void *context), void *context) {
    pthread_mutex_lock(&exit_lock);
    held_undo = undo;
    held_context = context;
}

void fatal_release(void) {
    held_undo = NULL;
    pthread_mutex_unlock(&exit_lock);
}

void fatal_removes(const char *path) {
    temporary_file = path;
}

void fatal(const char *cause) {
    if (held_undo)
        held_undo(held_context);
    else
        pthread_mutex_lock(&exit_lock);
    const char *path = temporary_file;
    if (path)
        unlink(path);
    fprintf(stderr, "tsdb: %s\n      Unfinished work was rolled back.\n", cause);
    _exit(1);
}

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (int)count;
}
