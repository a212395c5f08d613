/* The text of `perf script`. No line is ever quoted: it could hold a command line, or a tracepoint's arguments. */
#include "import/perf/events.h"
#include "import/perf/frames.h"
#include "import/perf/switches.h"

typedef struct {
    int64_t samples;
    bool has_inline_frame; /* Its last sample had its frame on the opening line. */
} EventTally;

typedef struct {
    Reading *reading;
    Layer *layer;
    LineState state;
    StackBuilder stack;
    Interner ids;
    VECTOR(Index) tracks;      /* By ids. NO_INDEX for one of another process. */
    VECTOR(EventTally) events; /* By metric. */
    VECTOR(uint16_t) sample_metrics;
    Buffer metric_name;
    bool has_modules;
    Switches switches;

    bool is_open, is_skipped;
    bool has_inline_frame; /* It gives way to frames on lines of their own. */
    bool has_unusual_rest; /* Which matters only if no such frames come. */
    bool has_other_fields;
    bool follows_frame;
    bool is_switch, blocks;
    Sample sample;
    Index metric;
} Perf;

static bool close_sample(Perf *perf) {
    Layer *layer = perf->layer;
    bool is_kept = perf->is_open && !perf->is_skipped;
    perf->is_open = perf->follows_frame = false;
    if (!is_kept)
        return true;
    if (perf->has_unusual_rest)
        layer_used_rule(layer, "header");
    resolve_frames(&perf->stack);
    if (!check_stack_limits(perf->reading, perf->stack.frames.count))
        return false;
    Sample *sample = &perf->sample;
    sample->stack = layer_stack(layer, perf->stack.frames.items, perf->stack.frames.count);
    layer_weigh(layer, perf->metric, sample->track, sample->stack, sample->amount);
    layer_cover(layer, sample->time, sample->time);
    if (perf->is_switch)
        add_switch_sample(&perf->switches, sample, perf->blocks);
    perf->events.items[perf->metric].samples++;
    perf->events.items[perf->metric].has_inline_frame = perf->has_inline_frame;
    PUSH(layer->samples, *sample);
    PUSH(perf->sample_metrics, (uint16_t)perf->metric);
    return true;
}

static bool skip_damaged_sample(Perf *perf, const char *cause) {
    perf->is_skipped = true;
    return damaged_here(perf->reading, "%s", cause);
}

/* Counts a sample once, however many of its lines have them. */
static void note_other_fields(Perf *perf) {
    if (!perf->has_other_fields)
        layer_note(perf->layer, NOTE_UNREAD_FIELDS, NO_TEXT);
    perf->has_other_fields = true;
}

static bool find_track(Perf *perf, const Opening *opening, Index *track) {
    Layer *layer = perf->layer;
    Index index = intern(&perf->ids, opening->ids);
    if (index == perf->tracks.count) {
        Text tid = opening->ids, pid = text_contains(tid, "/") ? text_take_until(&tid, '/') : NO_TEXT;
        int64_t number = NO_NUMBER;
        if (layer->target_pid != NO_NUMBER && !parse_integer(pid, &number))
            return fail_at(perf->reading->error, layer->place.number,
                           "--pid needs process ids, and this sample has none; use " USE_PERF_SCRIPT);
        Track made = {.kind = TRACK_THREAD, .pid = layer_string(layer, pid)};
        made.tid = layer_string(layer, tid);
        PUSH(perf->tracks, number == layer->target_pid ? layer_track(layer, made) : NO_INDEX);
    }
    *track = perf->tracks.items[index];
    if (*track != NO_INDEX && !text_equals(opening->comm, layer_text(layer, layer->tracks.items[*track].name)))
        layer->tracks.items[*track].name = layer_string(layer, opening->comm);
    return true;
}

static bool find_metric(Perf *perf, const Opening *opening) {
    Text name = opening->event;
    if (name_for_all_cores(name, &perf->metric_name)) {
        name = buffer_text(&perf->metric_name);
        layer_used_rule(perf->layer, "events");
    }
    if (is_off_cpu(name))
        layer_used_rule(perf->layer, "header");
    Text unit = !opening->period.length              ? TEXT("samples")
                : is_clock(name) || is_off_cpu(name) ? TEXT("ns")
                                                     : TEXT("count");
    perf->metric = layer_metric(perf->layer, name, unit);
    if (perf->metric == perf->events.count)
        PUSH(perf->events, (EventTally){0});
    return perf->metric <= UINT16_MAX ||
           fail_at(perf->reading->error, perf->layer->place.number, "there are more events than the limit of 65,536");
}

static bool open_sample(Perf *perf, const Opening *opening) {
    Sample *sample = &perf->sample;
    int64_t cpu;
    *sample = (Sample){.time = NO_NUMBER, .amount = 1};
    sample->processor = parse_integer(opening->cpu, &cpu) && cpu >= 0 && cpu <= INT32_MAX ? (int32_t)cpu : -1;
    perf->is_open = true;
    perf->has_inline_frame = perf->has_other_fields = false;
    start_stack(&perf->stack);
    if (opening->is_unusual)
        layer_used_rule(perf->layer, "header");
    perf->is_skipped = text_is(opening->comm, MEASURER_NAME);
    if (perf->is_skipped)
        return true;
    if (!find_track(perf, opening, &sample->track))
        return false;
    perf->is_skipped = sample->track == NO_INDEX;
    if (perf->is_skipped) {
        layer_note(perf->layer, NOTE_OTHER_PROCESS, NO_TEXT);
        return true;
    }
    if (!find_metric(perf, opening))
        return false;
    /* --off-cpu gives its totals a time near 2^64 ns, only so that they come last. */
    if (opening->seconds.length && !parse_opening_time(opening, &sample->time) && !is_off_cpu(opening->event))
        return skip_damaged_sample(perf, "the sample's time is out of range");
    if ((opening->period.length && !parse_integer(opening->period, &sample->amount)) ||
        !metric_has_room(perf->layer, perf->metric, sample->amount))
        return skip_damaged_sample(perf, "the sample's period is too large to be summed in 64 bits");
    sample->weight_unit = perf->layer->metrics.items[perf->metric].unit;

    perf->is_switch = is_switch(opening->event);
    perf->blocks = perf->is_switch && switch_blocks(opening->rest);

    Rest rest = parse_rest(opening);
    if (opening->has_other_fields || rest.has_other_fields)
        note_other_fields(perf);
    perf->has_unusual_rest = rest.is_unusual;
    perf->has_inline_frame = perf->follows_frame =
        rest.frame.length && (add_known_frame(&perf->stack, rest.frame) || add_new_frame(&perf->stack, rest.frame));
    bool lacks_frame = !perf->has_inline_frame && perf->events.items[perf->metric].has_inline_frame;
    return !(lacks_frame && perf->reading->input->line_is_unended) ||
           skip_damaged_sample(perf, "the file is cut off inside a sample");
}

static bool take_frame(Perf *perf, const KnownFrame *frame) {
    if (perf->has_inline_frame)
        perf->stack.steps.items[0] = perf->stack.steps.items[--perf->stack.steps.count];
    perf->has_inline_frame = perf->has_unusual_rest = false;
    perf->follows_frame = true;
    perf->has_modules |= frame->is_whole;
    if (!frame->is_whole && perf->has_modules && perf->reading->input->line_is_unended)
        return skip_damaged_sample(perf, "the file is cut off inside a frame");
    return perf->stack.steps.count <= MAX_STACK_DEPTH || check_stack_limits(perf->reading, perf->stack.steps.count);
}

static bool read_other_line(Perf *perf, Text line) {
    if (perf->is_open && perf->is_skipped)
        return true;
    SourceLine source;
    bool has_fields = perf->is_open && !perf->reading->input->line_is_unended && is_field_line(line);
    bool is_source = !has_fields && perf->follows_frame && parse_source_line(line, &source);
    if (is_source)
        add_source(&perf->stack, &source);
    if (has_fields || (is_source && source.has_other_fields)) {
        note_other_fields(perf);
        layer_used_rule(perf->layer, "header");
    }
    if (has_fields || is_source) {
        perf->follows_frame = false;
        return true;
    }
    const KnownFrame *frame = perf->is_open ? add_new_frame(&perf->stack, line) : NULL;
    if (frame)
        return take_frame(perf, frame);
    if (perf->reading->input->line_is_unended && perf->layer->metrics.count) {
        perf->is_skipped |= !perf->has_inline_frame;
        return damaged_here(perf->reading, "the file is cut off inside its last line");
    }
    layer_note(perf->layer, NOTE_UNREAD_LINES, NO_TEXT);
    return true;
}

/* Only a thread that has been sampled has a wait worth knowing of. */
static void read_side_record(Perf *perf, const Opening *opening) {
    Index known = interner_find(&perf->ids, opening->ids);
    int64_t time_ns;
    if (!perf->switches.has_stacks || !text_starts(opening->event, SIDE_RECORD "SWITCH") || !opening->seconds.length ||
        !parse_opening_time(opening, &time_ns))
        layer_note(perf->layer, NOTE_SIDE_RECORDS, NO_TEXT);
    else if (known < perf->tracks.count && perf->tracks.items[known] != NO_INDEX)
        add_switch_record(&perf->switches, perf->tracks.items[known], time_ns, opening->rest);
}

static bool read_line(Perf *perf, Text line) {
    const KnownFrame *frame = perf->is_open && !perf->is_skipped ? add_known_frame(&perf->stack, line) : NULL;
    if (frame)
        return take_frame(perf, frame);
    Opening opening = {0};
    switch (classify_line(&perf->state, line, &opening)) {
    case LINE_OPENING:
        return close_sample(perf) && open_sample(perf, &opening);
    case LINE_SIDE_RECORD:
        if (!close_sample(perf))
            return false;
        read_side_record(perf, &opening);
        return true;
    case LINE_METRIC:
        layer_note(perf->layer, NOTE_UNREAD_LINES, NO_TEXT);
        layer_used_rule(perf->layer, "header");
        return close_sample(perf);
    case LINE_BLANK:
        /* An indent that nothing follows is the start of a frame. */
        if (perf->follows_frame && !perf->has_inline_frame && line.length && perf->reading->input->line_is_unended)
            return skip_damaged_sample(perf, "the file is cut off inside a frame");
        return close_sample(perf);
    case LINE_COMMENT:
        return true;
    default:
        return read_other_line(perf, line);
    }
}

/* Where they serve to measure waits, switches are not what the profile is about, however many there are. */
static bool only_serves_waits(const Perf *perf, Index metric) {
    return perf->switches.has_records && is_switch(layer_text(perf->layer, perf->layer->metrics.items[metric].name));
}

/* Only the event with the most samples keeps them. The others stay as weights. */
static void choose_default(Perf *perf) {
    Layer *layer = perf->layer;
    Index most = 0;
    for (Index i = 0; i < perf->events.count; i++) {
        int64_t samples = perf->events.items[i].samples;
        int order = ORDER(only_serves_waits(perf, layer->default_metric), only_serves_waits(perf, i));
        most = samples > perf->events.items[most].samples ? i : most;
        if (order ? order > 0 : samples > perf->events.items[layer->default_metric].samples)
            layer->default_metric = i;
    }
    if (most != layer->default_metric)
        layer_used_rule(layer, "events");
    Index kept = 0;
    for (Index i = 0; i < perf->sample_metrics.count; i++)
        if (perf->sample_metrics.items[i] == layer->default_metric)
            layer->samples.items[kept++] = layer->samples.items[i];
    layer->samples.count = kept;
}

/* A process is called what its main thread is. */
static void name_processes(Layer *layer) {
    StringId *names = allocate(string_id_count(layer), sizeof *names);
    Track *tracks = layer->tracks.items;
    for (Index i = 0; i < layer->tracks.count; i++)
        if (tracks[i].pid == tracks[i].tid)
            names[tracks[i].pid] = tracks[i].name;
    for (Index i = 0; i < layer->tracks.count; i++)
        tracks[i].process_name = names[tracks[i].pid];
    free(names);
}

static bool read_perf(Reading *reading) {
    Layer *layer = reading->layer;
    Perf perf = {.reading = reading, .layer = layer, .stack.layer = layer, .switches.layer = layer};
    layer->target_pid = reading->options->pid;
    bool ok = true;
    for (Text line; ok && input_line(reading->input, &line);) {
        layer->place = AT_LINE(reading->input->line);
        ok = read_line(&perf, line);
    }
    perf.is_skipped |= reading->input->error.kind != ERROR_NONE; /* Its stack may have gone on. */
    ok = ok && close_sample(&perf);
    if (ok && !perf.tracks.count)
        ok = fail_as(reading->error, ERROR_NOT_CAPTURE, 0, "no line opens a sample of perf; use " USE_PERF_SCRIPT);
    choose_default(&perf);
    finish_switches(&perf.switches);
    name_processes(layer);
    stack_builder_free(&perf.stack);
    buffer_free(&perf.metric_name);
    interner_free(&perf.ids);
    free(perf.tracks.items);
    free(perf.events.items);
    free(perf.sample_metrics.items);
    return ok;
}

const Format perf_format = {.name = "perf", .recognizes = perf_recognizes, .read = read_perf};
