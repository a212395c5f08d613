/* The CSV of `xperf -a dumper`. */
#include "import/etw/etw.h"
#include "import/etw/xperf_stacks.h"

typedef struct {
    Reading *reading;
    EtwThreads threads;
    DumpStacks dump;
    bool in_header;
    Interner named_threads;        /* A pid and a tid. */
    VECTOR(StringId) thread_names; /* By those, in the scratch layer. */
    Buffer unquoted;
} Reader;

static Text take_field(Text *row) {
    return text_trim(text_take_until(row, ','));
}

static Text take_last_field(Text *row) {
    size_t comma = text_find_last_byte(*row, ',');
    Text field = comma == NOT_FOUND ? *row : text_from(*row, comma + 1);
    row->length = comma == NOT_FOUND ? 0 : comma;
    return text_trim(field);
}

bool is_xperf_line(Text line) {
    line = text_trim_start(line);
    text_take(&line, "\"");
    line = text_trim_start(line);
    if (text_take(&line, "BeginHeader"))
        return !text_trim(line).length || line.bytes[0] == ',' || line.bytes[0] == '"';
    return text_starts(line, "SampledProfile,") || text_starts(line, "SampledProfile\",");
}

/* Where the field that opens `row` with a quote closes, or NOT_FOUND. xperf's own "Unknown"!0x1 is no such field. */
static size_t closing_quote(Text row) {
    for (size_t at = 1; text_starts(row, "\"") && at < row.length; at++)
        if (row.bytes[at] == '"' && (++at == row.length || row.bytes[at] != '"'))
            return at == row.length || row.bytes[at] == ',' ? at - 1 : NOT_FOUND;
    return NOT_FOUND;
}

/* Undoes the quoting of a spreadsheet that saved the dump again. */
static Text without_quotes(Text row, Buffer *out) {
    if (text_find_byte(row, '"') == NOT_FOUND)
        return row;
    for (out->length = 0; row.length; buffer_add_byte(out, ',')) {
        size_t end = closing_quote(row);
        for (size_t at = 1; end != NOT_FOUND && at < end; at += row.bytes[at] == '"' ? 2 : 1)
            buffer_add_byte(out, row.bytes[at]);
        row = end == NOT_FOUND ? row : text_from(row, end + 1);
        buffer_add(out, text_take_until(&row, ','));
    }
    return buffer_text(out);
}

static bool bad_field(const Reader *reader, const char *name, Text field) {
    return fail_damaged(reader->reading->error, reader->reading->input->line,
                        "%s is \"%.*s\", which is not a valid number; is the row cut off?", name, QUOTED(field));
}

static bool read_count(const Reader *reader, const char *name, Text field, int64_t *value) {
    return (parse_integer(field, value) && *value >= 0 && *value <= UINT32_MAX) || bad_field(reader, name, field);
}

static bool read_time(const Reader *reader, Text field, int64_t *time_ns) {
    return (parse_scaled(field, 3, time_ns) == NUMBER_OK && llabs(*time_ns) <= TIME_LIMIT_NS) ||
           bad_field(reader, "TimeStamp", field);
}

static bool read_frame(const Reader *reader, Text address, Text symbol, Index *index) {
    Frame frame = etw_frame(reader->dump.scratch, symbol);
    frame.has_address = parse_unsigned(address, &frame.address);
    *index = layer_frame(reader->dump.scratch, frame);
    return frame.has_address || bad_field(reader, "the address", address);
}

/* "name (pid)", where the name may hold commas and parentheses. */
static bool take_process(const Reader *reader, Text *row, Text *name, int64_t *pid) {
    for (size_t end = 0; end < row->length; end++) {
        if (row->bytes[end] != ')' || !text_starts(text_trim_start(text_from(*row, end + 1)), ","))
            continue;
        size_t open = end;
        while (open > 0 &&
               (is_digit(row->bytes[open - 1]) || row->bytes[open - 1] == ' ' || row->bytes[open - 1] == '-'))
            open--;
        if (open == 0 || row->bytes[open - 1] != '(' ||
            !parse_integer(text_trim((Text){row->bytes + open, end - open}), pid))
            continue;
        *name = text_trim(text_before(*row, open - 1));
        *row = text_from(*row, end);
        take_field(row);
        return true;
    }
    return bad_field(reader, "the process id", take_field(row));
}

/* Of two symbols that may hold commas, the second starts at the comma that a file name and "!" follow. */
static Text second_symbol(Text both) {
    size_t comma = NOT_FOUND;
    for (size_t at = 0; at < both.length; at++) {
        char c = both.bytes[at];
        if (c == '!' && comma != NOT_FOUND)
            return text_trim(text_from(both, comma + 1));
        comma = c == ',' ? at : c == '<' || c == '>' || c == ':' ? NOT_FOUND : comma;
    }
    return take_last_field(&both);
}

static bool read_sample(Reader *reader, Text time, Text row) {
    Layer *layer = reader->reading->layer;
    Sample sample = {0};
    Text process_name = NO_TEXT;
    int64_t pid = 0, tid, processor;
    if (!read_time(reader, time, &sample.time) || !take_process(reader, &row, &process_name, &pid) ||
        !read_count(reader, "ThreadID", take_field(&row), &tid))
        return false;
    Text address = take_field(&row), type = take_last_field(&row);
    /* Symbols hold commas and numbers, so a row that is cut off inside one could pass for whole. */
    if (!type.length || !is_letter(type.bytes[0]) ||
        (reader->reading->input->line_is_unended && !text_ends(type, "atched")))
        return fail_damaged(reader->reading->error, reader->reading->input->line,
                            "the SampledProfile row is cut off before its type");
    if (!read_count(reader, "CPU", take_field(&row), &processor) ||
        !read_count(reader, "Count", take_last_field(&row), &sample.amount) ||
        !read_frame(reader, address, second_symbol(row), &sample.stack))
        return false;
    if (is_other_process(layer, pid))
        return true;
    sample.processor = (int32_t)smaller(processor, INT32_MAX);
    sample.track = etw_track(layer, &reader->threads, pid, tid, process_name);
    PUSH(layer->samples, sample);
    return true;
}

static bool read_stack_row(Reader *reader, Text time, Text row) {
    StackRows rows = {.line = reader->reading->input->line};
    Index frame;
    if (!read_time(reader, time, &rows.time_ns) || !read_count(reader, "ThreadID", take_field(&row), &rows.tid) ||
        !read_count(reader, "No.", take_field(&row), &rows.first_number))
        return false;
    Text address = take_field(&row);
    if (!text_trim(row).length)
        return fail_damaged(reader->reading->error, rows.line, "the Stack row is cut off before its symbol");
    if (!read_frame(reader, address, text_trim(row), &frame))
        return false;
    add_stack_row(&reader->dump, rows, frame);
    return true;
}

static bool read_thread_name(Reader *reader, Text row) {
    Text process_name;
    int64_t thread[2] = {0};
    if (!take_process(reader, &row, &process_name, &thread[0]) ||
        !read_count(reader, "ThreadID", take_field(&row), &thread[1]))
        return false;
    Text name = text_inside(text_trim(row), "\"", "\"");
    Index index = intern(&reader->named_threads, KEY(thread));
    if (index == reader->thread_names.count)
        PUSH(reader->thread_names, 0);
    reader->thread_names.items[index] = name.length ? layer_string(reader->dump.scratch, name) : 0;
    return true;
}

static void name_threads(const Reader *reader) {
    Layer *layer = reader->reading->layer;
    for (Index i = 0; i < reader->thread_names.count; i++) {
        Index track = interner_find(&reader->threads.keys, interner_key(&reader->named_threads, i));
        if (track != NO_INDEX && reader->thread_names.items[i])
            layer->tracks.items[track].name =
                layer_string(layer, layer_text(reader->dump.scratch, reader->thread_names.items[i]));
    }
}

/* A mark is the whole machine's, so it has no process. Its clock ticks are the dump's microseconds. */
static bool read_mark(Reader *reader, Text time, Text label) {
    Layer *layer = reader->reading->layer;
    int64_t time_ns;
    if (!read_time(reader, time, &time_ns))
        return false;
    AppEvent mark = {time_ns / 1000, NO_NUMBER, NO_NUMBER, APP_MARKER, layer_number(layer, -1), 0};
    mark.name = layer_string(layer, text_trim(label));
    layer_set_frequency(layer, mark.pid, 1000000);
    PUSH(layer->app_events, mark);
    return true;
}

/* The line after EndHeader. */
static void read_summary(Reader *reader, Text row) {
    while (row.length) {
        Text value = take_field(&row), key = text_take_until(&value, ':');
        int64_t number = 0;
        parse_integer(text_trim(value), &number);
        if (text_is(key, "Events Lost") && number > 0)
            notes_add(&reader->reading->layer->notes, NOTE_EVENTS_LOST, number, reader->reading->layer->place, NO_TEXT);
        if (text_is(key, "PointerSize") && number == 4)
            reader->dump.kernel_start = 1ULL << 31;
    }
}

static bool read_row(Reader *reader, Text row) {
    /* A spreadsheet pads every row to the width of the longest. */
    for (row = text_trim_end(without_quotes(row, &reader->unquoted)); text_ends(row, ",");)
        row = text_trim_end(text_before(row, row.length - 1));
    Text kind = take_field(&row), time = take_field(&row);
    if (text_starts(kind, "SampledProfile;") || text_starts(kind, "SampledProfile\t"))
        return fail_at(
            reader->reading->error, reader->reading->input->line,
            "the fields are not separated by commas; import the file as xperf wrote it, not as a spreadsheet saved it");
    if (text_is(kind, "BeginHeader") || text_is(kind, "EndHeader"))
        reader->in_header = text_is(kind, "BeginHeader");
    else if (text_is(time, "TimeStamp") || !kind.length)
        return true;
    else if (text_is(kind, "SampledProfile"))
        return read_sample(reader, time, row);
    else if (text_is(kind, "Stack"))
        return read_stack_row(reader, time, row);
    else if (text_is(kind, "ThreadName"))
        return read_thread_name(reader, row);
    else if (text_is(kind, "Mark"))
        return read_mark(reader, time, row);
    else if (text_starts(kind, "OS Version:"))
        read_summary(reader, row);
    else if (!reader->in_header)
        layer_note(reader->reading->layer, NOTE_OTHER_EVENT, kind);
    return true;
}

bool read_xperf_dump(Reading *reading) {
    Reader reader = {.reading = reading, .dump = {.scratch = layer_new(), .kernel_start = 1ULL << 63}};
    bool ok = true, is_dump = false;
    for (Text line; ok && input_line(reading->input, &line);) {
        reading->layer->place = reader.dump.scratch->place = AT_LINE(reading->input->line);
        is_dump = is_dump || is_xperf_line(line);
        ok = read_row(&reader, line) || salvage_damage(reading);
    }
    if (ok && !is_dump)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                     "this is neither ETW JSON lines nor the output of `xperf -i trace.etl -a dumper`");
    if (ok && reader.in_header)
        ok = damaged(reading, reading->input->line, "the dump is cut off before EndHeader");
    if (ok) {
        match_stacks(&reader.dump, reading->layer);
        name_threads(&reader);
    }
    interner_free(&reader.named_threads);
    free(reader.thread_names.items);
    buffer_free(&reader.unquoted);
    dump_stacks_free(&reader.dump);
    interner_free(&reader.threads.keys);
    return ok;
}
