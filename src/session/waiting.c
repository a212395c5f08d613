#include "session/waiting.h"

#include <sqlite3.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/number.h"
#include "base/process.h"

enum { DEFAULT_SECONDS = 600, MOST_SECONDS = 1000000, RETRY_MS = 20 };

Waiting waiting_for(const char *path) {
    int64_t seconds = DEFAULT_SECONDS;
    parse_integer(text_of(getenv("TSDB_WAIT")), &seconds);
    return (Waiting){.path = path, .seconds = (int)larger(0, smaller(seconds, MOST_SECONDS))};
}

int keep_waiting(void *context, int attempts) {
    Waiting *waiting = context;
    if (attempts == 0)
        waiting->since_ms = now_ms();
    if (interrupted() || now_ms() - waiting->since_ms >= waiting->seconds * 1000LL)
        return 0;
    if (!waiting->has_said)
        say("waiting for another program to finish with %s", waiting->path);
    waiting->has_said = true;
    sqlite3_sleep(RETRY_MS);
    return 1;
}
