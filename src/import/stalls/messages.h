/* The messages that Seastar's stall detector prints, each parsed on its own. */
#ifndef TSDB_IMPORT_STALLS_MESSAGES_H
#define TSDB_IMPORT_STALLS_MESSAGES_H

#include "base/text.h"

#define REPORT_MARK "Reactor stalled"
#define BACKTRACE_MARK "Backtrace:"
#define KERNEL_MARK "kernel callstack:"
#define RATE_LIMIT_MARK "Rate-limit: sup"

typedef struct {
    int64_t ms, shard; /* NO_NUMBER if the text stops before them. */
    Text scheduling_group;
    bool is_whole;      /* False if the text stops in the middle, as a wrapped line does. */
    bool has_backtrace; /* Its frames then follow in `rest`. */
    bool is_omitted, is_too_large;
    Text rest;
} ReportHeader;

/* `text` follows REPORT_MARK. False if it is other talk of stalls, such as a search pattern. */
bool parse_report_header(Text text, ReportHeader *header);

typedef struct {
    Text module; /* A file name, or NO_TEXT for the executable. */
    uint64_t address;
} LoggedFrame;

/* 0x15a4054, or /lib64/libc.so.6+0x1a28f. */
bool parse_frame(Text word, LoggedFrame *frame);

/* Takes the next frame off `text`, stepping over a build id, which goes to *build_id. */
bool take_frame(Text *text, LoggedFrame *frame, Text *build_id);

/* Where the frames that end `text` start; its length if none do. */
size_t trailing_frames_start(Text text);

/* Whether the message opens a backtrace of any kind. `frames_start` is from trailing_frames_start. */
bool announces_backtrace(Text message, size_t frames_start);

/* `text` follows RATE_LIMIT_MARK. Other loggers have rate limits too. */
bool suppresses_something_else(Text text);

/* `text` follows RATE_LIMIT_MARK. The number of suppressed reports, or NO_NUMBER if it makes no sense. */
int64_t parse_suppressed_count(Text text);

#endif
