/* A program for `tsdb record` to compare builds of. Each of the macros below plants one change.
 * With SELF_TIMED set, it writes its own profile, for where perf may not record. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef CHECKSUM
#define CHECKSUM checksum
#endif
#ifndef CHECKSUM_ROUNDS
#define CHECKSUM_ROUNDS 1
#endif
#ifndef ALLOCATIONS
#define ALLOCATIONS 1
#endif
#ifndef SLEEP_MS
#define SLEEP_MS 0
#endif

static volatile unsigned long state;
static void *volatile block;

__attribute__((noinline)) static void CHECKSUM(void) {
    for (unsigned long i = 0; i < 20000000UL * CHECKSUM_ROUNDS; i++)
        state = state * 31 + i;
}

__attribute__((noinline)) static void parse(void) {
    for (unsigned long i = 0; i < 20000000UL; i++)
        state = state * 33 + i;
}

__attribute__((noinline)) static void build_tree(void) {
    for (unsigned long i = 0; i < 300000UL * ALLOCATIONS; i++) {
        block = malloc(2000 + i % 100);
        free(block);
    }
}

__attribute__((noinline)) static void retry(void) {
    if (SLEEP_MS)
        nanosleep(&(struct timespec){.tv_nsec = SLEEP_MS * 1000000L}, NULL);
    state++;
}

static void call(void (*function)(void), const char *name, FILE *profile) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    function();
    clock_gettime(CLOCK_MONOTONIC, &end);
    if (profile)
        fprintf(profile, "main;%s %ld\n", name,
                (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000);
}

#define NAME_OF(function) #function
#define CALL(function, profile) call(function, NAME_OF(function), profile)

int main(void) {
    const char *path = getenv("TSDB_CAPTURE");
    FILE *profile = path && getenv("SELF_TIMED") ? fopen(path, "w") : NULL;
    CALL(CHECKSUM, profile);
    CALL(parse, profile);
    CALL(build_tree, profile);
    CALL(retry, profile);
    return profile && fclose(profile);
}
