/* A program to profile. Built with -DSLOWED, its checksum does three times the work. */
#include <stdint.h>
#include <stdio.h>

#ifdef SLOWED
enum { CHECKSUM_ROUNDS = 3 };
#else
enum { CHECKSUM_ROUNDS = 1 };
#endif

enum { STEPS = 200000, REQUESTS = 60 };

static volatile uint64_t state = 1;

static void parse(void) {
    for (int i = 0; i < STEPS; i++)
        state = state * 31 + 7;
}

static void checksum(void) {
    for (int i = 0; i < STEPS * CHECKSUM_ROUNDS; i++)
        state = state * 33 + 1;
}

static void render(void) {
    for (int i = 0; i < STEPS; i++)
        state = state * 37 + 3;
}

static void load(void) {
    parse();
    checksum();
}

int main(void) {
    for (int i = 0; i < REQUESTS; i++) {
        load();
        render();
    }
    return printf("%d\n", (int)(state & 1)) < 0;
}
