/* One process in a log, and the frames that its open report has so far. */
#ifndef TSDB_IMPORT_STALLS_SPEAKER_H
#define TSDB_IMPORT_STALLS_SPEAKER_H

#include "import/stalls/decoded.h"
#include "layer/stacks.h"

typedef enum {
    AWAITING_BACKTRACE,
    IN_LINES,    /* One frame to a line, perhaps with other lines between. */
    IN_ONE_LINE, /* Only the very next line can continue it. */
    IN_KERNEL,   /* Likewise. */
    FRAMES_DONE, /* A kernel callstack may still come. */
    NO_REPORT,
} Phase;

typedef struct {
    int64_t line;
    Index stack; /* NO_INDEX if it is empty. */
} KernelStack;

typedef struct {
    Phase phase;
    Index report; /* In the layer, where it gets its stack once that is whole. */
    FrameList frames, kernel_frames;
    Decoded decoded;
    VECTOR(Index) recent_reports;      /* Since the last kernel callstacks. */
    VECTOR(KernelStack) kernel_stacks; /* Since the last report. The last one's frames are still in kernel_frames. */
    int64_t last_message;              /* The number of the last message that was part of the report. */
    Buffer tag;                        /* The letters of the prefix's last word, which its frames' lines share. */
} Speaker;

/* Its frames then go to `kernel_frames`. */
void start_kernel_stack(Layer *layer, Speaker *speaker, int64_t line);

/* Gives the open report, if there is one, its stack, and hands out the kernel callstacks. */
void finish_report(Layer *layer, Speaker *speaker);

void speaker_free(Speaker *speaker);

#endif
