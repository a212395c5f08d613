#include "session/waiting.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/number.h"
#include "base/process.h"

enum { DEFAULT_SECONDS = 20, MOST_SECONDS = 1000000, RETRY_MS = 20 };

/* A program that only sleeps and retries, as this one does, uses far less than this share of a processor. */
enum { WORKING_PERCENT = 2, LEAST_WORK_MS = 20 };

/* Where SQLite's file format puts its locks. */
enum { LOCK_BYTES_OFFSET = 1 << 30, LOCK_BYTES = 512 };

Waiting waiting_for(const char *path) {
    int64_t seconds = DEFAULT_SECONDS;
    parse_integer(text_of(getenv("TSDB_WAIT")), &seconds);
    return (Waiting){.path = path, .seconds = (int)larger(0, smaller(seconds, MOST_SECONDS))};
}

static pid_t find_holder(Waiting *waiting) {
    if (!waiting->has_file) {
        waiting->file = open(waiting->path, O_RDONLY | O_CLOEXEC);
        waiting->has_file = waiting->file >= 0;
    }
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = LOCK_BYTES_OFFSET, .l_len = LOCK_BYTES};
    bool is_known = waiting->has_file && fcntl(waiting->file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    return is_known && lock.l_pid > 0 ? lock.l_pid : 0;
}

/* A writer shows its progress in the file's size, and a reader only in the processor time that it uses. */
static void watch_progress(Waiting *waiting, bool is_first_look) {
    pid_t holder = find_holder(waiting);
    int64_t size = file_size(waiting->path), time_ms = holder ? processor_time_ms(holder) : 0;
    int64_t enough_ms = larger(LEAST_WORK_MS, (now_ms() - waiting->since_ms) * WORKING_PERCENT / 100);
    if (!is_first_look && size == waiting->size && holder == waiting->holder &&
        time_ms - waiting->holders_time_ms < enough_ms)
        return;
    waiting->since_ms = now_ms();
    waiting->size = size;
    waiting->holder = holder;
    waiting->holders_time_ms = time_ms;
}

int keep_waiting(void *context, int attempts) {
    Waiting *waiting = context;
    if (!waiting->seconds)
        return 0;
    watch_progress(waiting, attempts == 0);
    if (interrupted() || now_ms() - waiting->since_ms >= waiting->seconds * 1000LL)
        return 0;
    if (!waiting->has_said)
        say("waiting for another program to finish with %s", waiting->path);
    waiting->has_said = true;
    sqlite3_sleep(RETRY_MS);
    return 1;
}

void waiting_finish(Waiting *waiting) {
    if (waiting->has_file)
        close(waiting->file);
    waiting->has_file = false;
}
