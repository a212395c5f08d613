#include "ingest/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/number.h"
#include "base/process.h"
#include "output/readable.h"

enum { BAR_WIDTH = 30, REDRAW_MS = 100 };

void progress_start(Progress *progress, int64_t total) {
    *progress = (Progress){.enabled = isatty(STDERR_FILENO), .total = total};
    pthread_mutex_init(&progress->lock, NULL);
}

static void draw(const Progress *progress) {
    static const char full[] = "##############################";
    double megabytes = (double)progress->done / 1e6;
    if (progress->total <= 0) {
        fprintf(stderr, "\rimporting: %.1f MB", megabytes);
        return;
    }
    int percent = (int)smaller(100, 100 * progress->done / progress->total);
    fprintf(stderr, "\rimporting [%-*.*s] %3d%%  %.1f MB", BAR_WIDTH, percent * BAR_WIDTH / 100, full, percent,
            megabytes);
}

static void advance(void *context, size_t bytes) {
    Progress *progress = context;
    pthread_mutex_lock(&progress->lock);
    progress->done += (int64_t)bytes;
    if (!progress->paused && (progress->done == progress->total || now_ms() - progress->drawn_at_ms >= REDRAW_MS)) {
        draw(progress);
        progress->visible = true;
        progress->drawn_at_ms = now_ms();
    }
    pthread_mutex_unlock(&progress->lock);
}

ReadObserver progress_observer(Progress *progress) {
    return (ReadObserver){progress->enabled ? advance : NULL, progress};
}

void show_status(Text status) {
    Buffer line = {0};
    add_printable(&line, status);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%*s\r%s", 2 * BAR_WIDTH, "", buffer_string(&line));
    buffer_free(&line);
}

void progress_pause(Progress *progress, bool paused) {
    pthread_mutex_lock(&progress->lock);
    if (paused && progress->visible)
        show_status(NO_TEXT);
    progress->visible &= !paused;
    progress->paused = paused;
    pthread_mutex_unlock(&progress->lock);
}

void progress_finish(Progress *progress) {
    progress_pause(progress, true);
    pthread_mutex_destroy(&progress->lock);
}
