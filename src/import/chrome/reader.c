/* Chrome Trace Event JSON, in chunks. Each chunk is cut where an event seems to start, and is parsed on any thread
 * on that assumption. Chunks are then taken in order: if the one before ended exactly at the cut, the guess was right
 * and the result stands. Otherwise the chunk is parsed again, joined to what was left over. */
#include "import/chrome/reader.h"

#include <pthread.h>

#include "base/json.h"
#include "base/pool.h"
#include "import/chrome/repeats.h"
#include "import/chrome/scan.h"
#include "import/chrome/trace.h"

enum { CHUNKS_PER_THREAD = 4, LARGEST_ELEMENT = 256 << 20 };

size_t chrome_chunk_bytes = 256 << 10;

/* Those that no thread is using. There come to be as many as threads. */
typedef struct {
    pthread_mutex_t lock;
    VECTOR(Repeats *) idle;
} Memories;

typedef struct {
    Task task;
    Memories *memories;
    Buffer text;
    size_t newlines;
    Scan scan;
    Batch batch;
} Chunk;

typedef struct {
    Reading *reading;
    Trace *trace;
    Memories memories;
    char opening;
    Buffer carried; /* Read, and past the last cut. */
    int64_t cut_offset;
    bool all_cut, has_events, is_in_lines;

    Position position;
    Buffer left_over; /* Cut into chunks, and past `position`. */
    size_t retry_length;
    int64_t line; /* At the start of the chunk being taken. */
} Reader;

static void fill_batch(Chunk *chunk) {
    Memories *memories = chunk->memories;
    pthread_mutex_lock(&memories->lock);
    Repeats *repeats = memories->idle.count ? memories->idle.items[--memories->idle.count] : repeats_new();
    pthread_mutex_unlock(&memories->lock);
    batch_clear(&chunk->batch);
    chunk->batch.repeats = repeats;
    scan_stretch(&chunk->scan, &chunk->batch);
    pthread_mutex_lock(&memories->lock);
    PUSH(memories->idle, repeats);
    pthread_mutex_unlock(&memories->lock);
}

static void scan_chunk(Task *task) {
    Chunk *chunk = (Chunk *)task;
    chunk->newlines = text_count_newlines(chunk->scan.text);
    fill_batch(chunk);
}

/* Events on lines of their own get the commas that make them a bare array. */
static size_t read_text(Reader *reader, Buffer *out) {
    Input *input = reader->reading->input;
    if (!reader->is_in_lines)
        return input_read(input, out, chrome_chunk_bytes);
    size_t before = out->length;
    for (Text line; out->length - before < chrome_chunk_bytes && input_line(input, &line);) {
        buffer_add(out, line);
        buffer_add_string(out, text_ends(text_trim_end(line), "}") ? "," : "");
        buffer_add_string(out, input->line_is_unended ? "" : "\n");
    }
    return out->length - before;
}

static void cut_chunk(Reader *reader, Chunk *chunk) {
    chunk->text.length = 0;
    buffer_add(&chunk->text, buffer_text(&reader->carried));
    reader->all_cut = read_text(reader, &chunk->text) < chrome_chunk_bytes;
    Text text = buffer_text(&chunk->text);
    size_t cut = reader->all_cut ? 0 : guess_last_event(text);
    text = text_before(text, cut ? cut : text.length);
    reader->carried.length = 0;
    buffer_add(&reader->carried, text_from(buffer_text(&chunk->text), text.length));
    chunk->task.run = scan_chunk;
    chunk->memories = &reader->memories;
    chunk->scan = (Scan){.text = text,
                         .offset = reader->cut_offset,
                         .is_last = reader->all_cut,
                         .salvage = reader->reading->options->salvage,
                         .position = position_among_events(reader->opening)};
    reader->cut_offset += (int64_t)text.length;
}

static bool guess_was_right(const Reader *reader) {
    const Position *position = &reader->position;
    return !reader->left_over.length && position->in_events && !position->after_value && !position->lost;
}

static bool take_chunk(Reader *reader, Chunk *chunk) {
    Scan *scan = &chunk->scan;
    bool joined = !guess_was_right(reader);
    reader->line += (int64_t)chunk->newlines;
    if (joined) {
        scan->offset -= (int64_t)reader->left_over.length;
        buffer_add(&reader->left_over, scan->text);
        /* Waiting for twice the text keeps a huge element from being parsed once for each of its chunks. */
        if (reader->left_over.length < reader->retry_length && !scan->is_last)
            return true;
        scan->text = buffer_text(&reader->left_over);
        scan->position = reader->position;
        fill_batch(chunk);
    }
    Text rest = text_from(scan->text, scan->error.kind ? scan->trouble : scan->consumed);
    if (!scan->error.kind && rest.length > LARGEST_ELEMENT)
        error_set(&scan->error, ERROR_FAILED, 0, "one event is longer than the limit of 256 MiB");
    if (scan->error.kind) {
        *reader->reading->error = scan->error;
        reader->reading->error->line = reader->line - (int64_t)text_count_newlines(rest);
        return false;
    }
    trace_add_batch(reader->trace, &chunk->batch);
    reader->has_events |= chunk->batch.events.list.count > 0;
    reader->position = scan->position;
    reader->retry_length = 2 * rest.length;
    if (joined)
        buffer_drop_front(&reader->left_over, scan->consumed);
    else
        buffer_add(&reader->left_over, rest);
    return true;
}

static bool read_chunks(Reader *reader) {
    int threads = reader->reading->options->threads;
    size_t window = (size_t)larger(1, threads > 1 ? threads * CHUNKS_PER_THREAD : 1), cut = 0, taken = 0;
    Chunk *chunks = allocate(window, sizeof *chunks);
    pthread_mutex_init(&reader->memories.lock, NULL);
    Pool *pool = pool_start(threads);
    bool ok = true;
    while (ok && (!reader->all_cut || taken < cut)) {
        if (!reader->all_cut && cut - taken < window) {
            cut_chunk(reader, &chunks[cut % window]);
            pool_submit(pool, &chunks[cut++ % window].task);
        } else {
            pool_wait(pool, &chunks[taken % window].task);
            ok = take_chunk(reader, &chunks[taken++ % window]);
        }
    }
    pool_stop(pool);
    for (size_t i = 0; i < window; i++) {
        buffer_free(&chunks[i].text);
        batch_free(&chunks[i].batch);
    }
    free(chunks);
    for (Index i = 0; i < reader->memories.idle.count; i++)
        repeats_free(reader->memories.idle.items[i]);
    free(reader->memories.idle.items);
    pthread_mutex_destroy(&reader->memories.lock);
    return ok;
}

static bool read_opening(Reader *reader) {
    Input *input = reader->reading->input;
    reader->is_in_lines = has_event_lines(input);
    reader->opening = reader->is_in_lines ? '[' : 0;

    for (Text head; !reader->opening && (head = input_peek(input, 1)).length; reader->cut_offset++) {
        reader->line += head.bytes[0] == '\n';
        if (head.bytes[0] == '{' || head.bytes[0] == '[')
            reader->opening = head.bytes[0];
        else if (!is_space(head.bytes[0]))
            break;
        input_skip(input, 1);
    }
    reader->position = reader->opening == '[' ? position_among_events('[') : (Position){.open = "{", .depth = 1};
    return reader->opening ||
           fail_as(reader->reading->error, ERROR_NOT_CAPTURE, reader->line,
                   "this is not a Chrome trace, which is a JSON array, or an object with traceEvents");
}

static bool read_chrome(Reading *reading) {
    Reader reader = {.reading = reading, .trace = trace_new(reading->layer), .line = 1};
    bool ok = read_opening(&reader) && read_chunks(&reader);
    if (ok && !reader.position.saw_events && reading->layer->notes.kinds[NOTE_DAMAGE_SKIPPED].count)
        ok = fail(reading->error, "the trace is damaged before its first event, so nothing can be salvaged");
    if (ok && !reader.position.saw_events)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                     "this JSON has no traceEvents array, so it is not a Chrome trace");
    if (ok && reader.opening == '[' && !reader.has_events && reading->layer->notes.kinds[NOTE_NO_PHASE].count)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                     "no item of this JSON array has a \"ph\", so it is not a Chrome trace");
    ok = ok && trace_finish(reader.trace, reading);
    trace_free(reader.trace);
    buffer_free(&reader.carried);
    buffer_free(&reader.left_over);
    return ok;
}

const Format chrome_format = {
    .name = "chrome", .traits = "trace", .recognizes = chrome_recognizes, .read = read_chrome};
