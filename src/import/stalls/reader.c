/* Seastar reactor stalls, picked out of a log. A report may run over many lines, with other lines between them,
 * so each process that writes to the log has its own open report. */
#include <inttypes.h>

#include "base/json.h"
#include "base/number.h"
#include "import/format.h"
#include "import/log_line.h"
#include "import/stalls/decoded.h"
#include "import/stalls/joining.h"
#include "import/stalls/lines.h"
#include "import/stalls/log_times.h"
#include "import/stalls/messages.h"
#include "import/stalls/speaker.h"
#include "import/stalls/symbols.h"
#include "layer/stacks.h"

enum { LATEST_FRAME_MS = 5000, MOST_BUILD_IDS = 64 };

typedef struct {
    Reading *reading;
    Layer *layer;
    Interner speaker_keys;
    VECTOR(Speaker) speakers;
    Index last_speaker;
    LogLines lines;
    VECTOR(Origin) origins;
    Interner build_ids;
    Text record; /* The whole line, if it is a JSON log record. */
    int64_t message_number;
    int64_t frame_message;  /* The last that was a frame on a line of its own, */
    Speaker *frame_speaker; /* and whose. */
    Buffer wrapped;         /* A header that its line cut short. */
    int64_t wrapped_line;
    LogTimes times;
    Buffer scratch;
    Buffer last_prefix_text;
    Prefix last_prefix;
    char record_time[ISO_TIME_SIZE];
} Reader;

static Prefix read_prefix(Reader *reader, Text text) {
    /* The lines of one backtrace share their prefix. */
    if (!text_equals(text, buffer_text(&reader->last_prefix_text))) {
        reader->last_prefix_text.length = 0;
        buffer_add(&reader->last_prefix_text, text);
        reader->last_prefix = parse_prefix(buffer_text(&reader->last_prefix_text));
    }
    Prefix prefix = reader->last_prefix;
    if (reader->record.length)
        complete_from_record(&prefix, reader->record, reader->record_time);
    return prefix;
}

static Text speaker_key(Reader *reader, const Prefix *prefix) {
    reader->scratch.length = 0;
    buffer_add(&reader->scratch, prefix->host);
    buffer_add_byte(&reader->scratch, ' ');
    buffer_add(&reader->scratch, prefix->pid);
    return buffer_text(&reader->scratch);
}

/* Whose open report a line with this prefix could continue. A line with none continues the last report. */
static Speaker *find_speaker(Reader *reader, Text text, Prefix *prefix) {
    *prefix = read_prefix(reader, text);
    Index index = interner_find(&reader->speaker_keys, speaker_key(reader, prefix));
    if (!prefix->host.length && !prefix->pid.length && (index == NO_INDEX || !text_trim(text).length))
        index = reader->last_speaker;
    return index < reader->speakers.count && reader->speakers.items[index].phase != NO_REPORT
               ? &reader->speakers.items[index]
               : NULL;
}

static void write_tag(Text prefix, Buffer *tag) {
    tag->length = 0;
    Text word = text_take_last_word(&prefix);
    for (size_t i = 0; i < word.length; i++)
        if (is_letter(word.bytes[i]))
            buffer_add_byte(tag, word.bytes[i]);
}

static bool has_tag(Reader *reader, const Speaker *speaker, Text prefix) {
    write_tag(prefix, &reader->scratch);
    return !text_trim(prefix).length || text_equals(buffer_text(&reader->scratch), buffer_text(&speaker->tag));
}

/* An address this soon after a word that is no frame was most likely part of the same backtrace. */
enum { UNREAD_FRAME_REACH = 24 };

/* Returns whether nothing but frames was there. */
static bool add_frames(Reader *reader, FrameList *frames, Text *text) {
    Text build_id = NO_TEXT;
    for (LoggedFrame logged; take_frame(text, &logged, &build_id);) {
        Frame frame = {
            .address = logged.address, .has_address = true, .module = layer_string(reader->layer, logged.module)};
        PUSH(*frames, layer_frame(reader->layer, frame));
    }
    Text rest = *text, next = text_take_word(&rest);
    if (text_contains(text_before(*text, next.length + UNREAD_FRAME_REACH), "0x") &&
        !text_contains(*text, REPORT_MARK) && !text_contains(*text, KERNEL_MARK))
        layer_note(reader->layer, NOTE_UNREAD_FRAMES, next);
    if (build_id.length && interner_count(&reader->build_ids) < MOST_BUILD_IDS)
        intern(&reader->build_ids, build_id);
    return !text_trim_start(*text).length;
}

static void continue_backtrace(Reader *reader, Speaker *speaker, Text *text) {
    bool only_frames = add_frames(reader, &speaker->frames, text);
    speaker->phase = !only_frames ? FRAMES_DONE : speaker->frames.count ? IN_ONE_LINE : IN_LINES;
    speaker->last_message = reader->message_number;
}

static Index shard_track(Reader *reader, const Prefix *prefix, int64_t shard) {
    Layer *layer = reader->layer;
    Track track = {.kind = TRACK_THREAD};
    track.process_name = prefix->host.length ? layer_string(layer, prefix->host) : 0;
    track.pid = prefix->pid.length ? layer_string(layer, prefix->pid) : 0;
    if (shard != NO_NUMBER) {
        reader->scratch.length = 0;
        buffer_add_string(&reader->scratch, "shard ");
        buffer_add_integer(&reader->scratch, shard);
        track.name = layer_string(layer, buffer_text(&reader->scratch));
        track.tid = layer_string(layer, text_from(buffer_text(&reader->scratch), strlen("shard ")));
    }
    return layer_track(layer, track);
}

static void start_report(Reader *reader, Text prefix_text, ReportHeader *header, int64_t line) {
    Layer *layer = reader->layer;
    Prefix prefix = read_prefix(reader, prefix_text);
    reader->last_speaker = intern(&reader->speaker_keys, speaker_key(reader, &prefix));
    if (reader->last_speaker >= reader->speakers.count)
        PUSH(reader->speakers, (Speaker){.phase = NO_REPORT});
    Speaker *speaker = &reader->speakers.items[reader->last_speaker];
    finish_report(layer, speaker);

    Text unused;
    Stamp stamp = prefix.stamp.at.is_known ? prefix.stamp : find_stamp(buffer_text(&reader->times.lone_stamp), &unused);
    place_in_year(&reader->times.calendar, &stamp.at);
    StallReport report = {.line = line, .duration_ms = header->ms, .kernel_stack = NO_INDEX};
    Origin origin = {.at = stamp.at, .track = shard_track(reader, &prefix, header->shard)};
    origin.file = layer_string(layer, prefix.file);
    origin.scheduling_group = layer_string(layer, header->scheduling_group);
    if (stamp.at.is_known) {
        reader->scratch.length = 0;
        format_stamp(&stamp, &reader->scratch);
        report.logged_at = layer_string(layer, buffer_text(&reader->scratch));
    }
    speaker->report = layer->stall_reports.count;
    speaker->last_message = reader->message_number;
    PUSH(speaker->recent_reports, speaker->report);
    PUSH(layer->stall_reports, report);
    PUSH(reader->origins, origin);

    write_tag(prefix_text, &speaker->tag);
    speaker->phase = header->is_omitted ? FRAMES_DONE : AWAITING_BACKTRACE;
    if (header->has_backtrace)
        continue_backtrace(reader, speaker, &header->rest);
}

static bool accept_header(Reader *reader, Text prefix, ReportHeader *header, int64_t line) {
    if (header->is_too_large)
        return damaged(reader->reading, line, "the stall's length is out of range");
    if (header->ms == NO_NUMBER)
        notes_add(&reader->layer->notes, NOTE_UNREADABLE_REPORT, 1, AT_LINE(line), NO_TEXT);
    else
        start_report(reader, prefix, header, line);
    return true;
}

static void read_kernel_stack(Reader *reader, Text prefix_text, Text frames) {
    Prefix prefix;
    Speaker *speaker = find_speaker(reader, prefix_text, &prefix);
    if (!speaker) {
        LoggedFrame unused;
        if (parse_frame(text_take_word(&frames), &unused))
            layer_note(reader->layer, NOTE_UNMATCHED_STACK, NO_TEXT);
        return;
    }
    start_kernel_stack(reader->layer, speaker, reader->lines.number);
    add_frames(reader, &speaker->kernel_frames, &frames);
    speaker->phase = IN_KERNEL;
    speaker->last_message = reader->message_number;
}

static void read_frame_line(Reader *reader, Speaker *speaker, Text frames) {
    bool is_next = speaker->last_message + 1 == reader->message_number;
    if (speaker->phase == IN_LINES || (speaker->phase == IN_ONE_LINE && is_next))
        add_frames(reader, &speaker->frames, &frames);
    else if (speaker->phase == IN_KERNEL && is_next)
        add_frames(reader, &speaker->kernel_frames, &frames);
    else
        return;
    speaker->last_message = reader->message_number;
}

/* Decoded lines follow their report without a break. */
static bool read_decoded_line(Reader *reader, Text message) {
    Speaker *speaker = &reader->speakers.items[reader->last_speaker];
    bool is_open = speaker->phase == IN_LINES || speaker->phase == IN_ONE_LINE;
    if (!is_open || speaker->last_message + 1 != reader->message_number ||
        !(text_contains(message, "[Backtrace #") || decoded_add_line(&speaker->decoded, reader->layer, message)))
        return false;
    speaker->last_message = reader->message_number;
    return true;
}

/* A line that is no report may continue an open one, or show that its process has moved on to another backtrace. */
static void read_other_message(Reader *reader, Text message) {
    size_t mark = text_find(message, BACKTRACE_MARK), frames_start = trailing_frames_start(message);
    bool has_frames = text_trim_start(text_from(message, frames_start)).length;
    bool starts_another = announces_backtrace(message, frames_start);
    if (!has_frames && !starts_another)
        return;
    Text prefix_text = text_before(message, mark != NOT_FOUND ? mark : frames_start);
    Prefix prefix;
    Speaker *speaker = find_speaker(reader, prefix_text, &prefix);
    if (!speaker)
        return;
    const Moment *reported = &reader->origins.items[speaker->report].at;
    place_in_year(&reader->times.calendar, &prefix.stamp.at);
    bool is_late =
        reported->is_known && prefix.stamp.at.is_known && llabs(prefix.stamp.at.ms - reported->ms) > LATEST_FRAME_MS;
    bool belongs = !is_late && has_tag(reader, speaker, prefix_text);
    if (belongs && mark != NOT_FOUND && speaker->phase == AWAITING_BACKTRACE) {
        Text frames = text_from(message, mark + strlen(BACKTRACE_MARK));
        continue_backtrace(reader, speaker, &frames);
    } else if (belongs && !starts_another) {
        read_frame_line(reader, speaker, text_from(message, frames_start));
        reader->frame_message = reader->message_number;
        reader->frame_speaker = speaker->phase == IN_LINES && !reader->record.length ? speaker : NULL;
    } else if (starts_another || is_late) {
        speaker->phase = FRAMES_DONE;
    }
}

/* Most lines of a backtrace are the one before with another address, and need none of the tests that it passed. */
static bool read_next_address(Reader *reader, Text message) {
    Text prefix = buffer_text(&reader->last_prefix_text), address = text_from(message, prefix.length);
    Frame frame = {.has_address = true};
    if (!reader->frame_speaker || reader->frame_message + 1 != reader->message_number || reader->record.length ||
        !text_take(&address, "0x") || !text_equals(text_before(message, prefix.length), prefix) ||
        !parse_hexadecimal(address, &frame.address))
        return false;
    PUSH(reader->frame_speaker->frames, layer_frame(reader->layer, frame));
    reader->frame_speaker->last_message = reader->frame_message = reader->message_number;
    return true;
}

static bool read_message(Reader *reader, Text message, int64_t line) {
    size_t at;
    bool had_report = false;
    for (size_t from = 0; (at = text_find(text_from(message, from), REPORT_MARK)) != NOT_FOUND;) {
        ReportHeader header;
        at += from;
        from = at + strlen(REPORT_MARK);
        if (!parse_report_header(text_from(message, from), &header))
            continue;
        if (!header.is_whole && line != reader->wrapped_line) {
            buffer_add(&reader->wrapped, message);
            reader->wrapped_line = line;
            return true;
        }
        if (!accept_header(reader, text_before(message, at), &header, line))
            return false;
        message = header.rest;
        from = 0;
        had_report = true;
    }
    if ((at = text_find(message, KERNEL_MARK)) != NOT_FOUND) {
        read_kernel_stack(reader, text_before(message, at), text_from(message, at + strlen(KERNEL_MARK)));
    } else if ((at = text_find(message, RATE_LIMIT_MARK)) != NOT_FOUND &&
               !suppresses_something_else(text_from(message, at + strlen(RATE_LIMIT_MARK)))) {
        int64_t count = parse_suppressed_count(text_from(message, at + strlen(RATE_LIMIT_MARK)));
        notes_add(&reader->layer->notes, count > 0 ? NOTE_RATE_LIMITED : NOTE_RATE_LIMIT_UNKNOWN, larger(count, 1),
                  AT_LINE(line), NO_TEXT);
    } else if (!had_report && reader->speakers.count && !read_decoded_line(reader, message)) {
        read_other_message(reader, message);
    }
    return true;
}

static bool continues_header(Text held, Text joined) {
    ReportHeader after;
    size_t from = text_find(held, REPORT_MARK) + strlen(REPORT_MARK);
    return parse_report_header(text_from(joined, from), &after) &&
           (after.has_backtrace || after.is_omitted || (after.is_whole && !after.rest.length)) && after.ms != NO_NUMBER;
}

/* Reads the header that was held back, joined to `next` if that completes it. */
static bool release_wrapped(Reader *reader, Text *next) {
    Buffer joined = reader->wrapped;
    reader->wrapped = (Buffer){0};
    size_t held_length = joined.length;
    buffer_add_byte(&joined, ' ');
    buffer_add(&joined, *next);
    Text held = text_before(buffer_text(&joined), held_length);
    bool joins = !text_contains(*next, REPORT_MARK) && continues_header(held, buffer_text(&joined));
    bool ok = read_message(reader, joins ? buffer_text(&joined) : held, reader->wrapped_line);
    if (joins)
        next->length = 0;
    buffer_free(&joined);
    return ok;
}

static bool read_part(Reader *reader, Text message) {
    if (!text_trim_start(message).length)
        return true;
    if (reader->wrapped.length && !release_wrapped(reader, &message))
        return false;
    reader->message_number += message.length > 0;
    return !message.length || read_next_address(reader, message) || read_message(reader, message, reader->lines.number);
}

/* A report pasted into a JSON string ends at a quote, and has "\n" for its line ends. */
static bool read_line(Reader *reader, Text line) {
    note_time(&reader->times, line);
    reader->record = NO_TEXT;
    if (text_find_byte(line, '"') == NOT_FOUND && text_find_byte(line, '\\') == NOT_FOUND)
        return read_part(reader, line);
    enum { LONGEST_RECORD = 64 << 10 };
    if (text_starts(line, "{") && line.length < LONGEST_RECORD)
        reader->record = line;
    size_t start = 0;
    for (size_t at = 0; at < line.length; at++) {
        bool is_escape = line.bytes[at] == '\\' && at + 1 < line.length;
        if (line.bytes[at] == '"' || (is_escape && strchr("nr\"", line.bytes[at + 1]))) {
            if (!read_part(reader, (Text){line.bytes + start, at - start}))
                return false;
            start = at + 1 + is_escape;
        }
        at += is_escape;
    }
    return read_part(reader, text_from(line, start));
}

static bool read_lines(Reader *reader) {
    Text line, nothing = TEXT("");
    while (log_lines_next(&reader->lines, &line)) {
        reader->layer->place = AT_LINE(reader->lines.number);
        if (!text_starts(text_trim_start(line), "#") && !read_line(reader, line))
            return false;
        note_lone_stamp(&reader->times, line);
    }

    return !reader->wrapped.length || release_wrapped(reader, &nothing);
}

static void describe_log(Reader *reader) {
    Layer *layer = reader->layer;
    cover_log(&reader->times, reader->origins.count ? &reader->origins.items[0].at : NULL, layer);
    for (const Stall *stall = layer->stalls.items; stall && stall < layer->stalls.items + layer->stalls.count; stall++)
        layer_cover(layer, stall->start_ns, stall->start_ns + stall->duration_ms * 1000000);
    json_add_key(&layer->metadata, "build_ids");
    buffer_add_byte(&layer->metadata, '[');
    for (Index i = 0; i < interner_count(&reader->build_ids); i++) {
        json_separate(&layer->metadata);
        json_add_string(&layer->metadata, interner_key(&reader->build_ids, i));
    }
    buffer_add_byte(&layer->metadata, ']');
}

static bool read_stalls(Reading *reading) {
    Reader reader = {.reading = reading,
                     .layer = reading->layer,
                     .lines = {.input = reading->input},
                     .last_speaker = NO_INDEX,
                     .times = NO_LOG_TIMES};
    bool ok = read_lines(&reader);
    if (ok && !reading->options->format && !reader.speakers.count)
        ok = fail_not_capture(reading->error);
    for (Index i = 0; i < reader.speakers.count; i++) {
        Speaker *speaker = &reader.speakers.items[i];
        finish_report(reader.layer, speaker);
        speaker_free(speaker);
    }
    if (ok) {
        join_reports(reader.layer, reader.origins.items, reader.times.order < 0);
        describe_log(&reader);
        if (reader.times.calendar.has_moved)
            layer_used_rule(reader.layer, "new_year");
    }
    ok = ok && resolve_stalls(reader.layer, reading->options, &reader.build_ids, reading->error);
    free(reader.speakers.items);
    interner_free(&reader.speaker_keys);
    interner_free(&reader.build_ids);
    free(reader.origins.items);
    log_lines_free(&reader.lines);
    log_times_free(&reader.times);
    buffer_free(&reader.last_prefix_text);
    buffer_free(&reader.wrapped);
    buffer_free(&reader.scratch);
    return ok;
}

/* Other talk of stalls, such as a search pattern or a comment, settles nothing. */
static bool claims_line(Text line) {
    Buffer plain = {0};
    bool is_report = false;
    Text rest = text_contains(line, "Reactor") ? plain_log_line(line, &plain) : NO_TEXT;
    for (size_t at;
         !is_report && !text_starts(text_trim_start(rest), "#") && (at = text_find(rest, REPORT_MARK)) != NOT_FOUND;) {
        ReportHeader header;
        rest = text_from(rest, at + strlen(REPORT_MARK));
        is_report =
            parse_report_header(rest, &header) && (header.ms != NO_NUMBER || !header.is_whole || header.is_too_large);
    }
    buffer_free(&plain);
    return is_report;
}

const Format stalls_format = {.name = "stalls", .traits = "stalls", .claims_line = claims_line, .read = read_stalls};
