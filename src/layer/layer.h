/* One capture in memory: readers fill it, derive/ completes it, and session/ writes it in one transaction.
 * It holds records and distinct strings, never the document. */
#ifndef TSDB_LAYER_LAYER_H
#define TSDB_LAYER_LAYER_H

#include "base/interner.h"
#include "layer/notes.h"
#include "layer/records.h"

typedef struct Rows Rows;
typedef struct Deriving Deriving;

typedef struct {
    const char *format, *traits; /* As its Format has them. A layer that was loaded has only the traits. */
    Buffer stored_traits;
    uint64_t content_hash;
    uint64_t recording; /* Shared by the exports of one recording; 0 when unknown. */
    StringId tables;    /* Which part of the recording this is. */
    int64_t rank, target_pid, start_ns, end_ns;
    Buffer metadata; /* The members of a JSON object, without its braces. */
    Notes notes;
    Buffer rules;       /* See layer_used_rule. */
    const char *remark; /* Something the user should hear about this import that is no loss or repair. */
    Place place;        /* Where the reader is, for notes. */

    Interner strings;
    VECTOR(Track) tracks;
    Interner track_keys;
    VECTOR(Label) labels;
    Interner label_keys;
    VECTOR(ArgumentSet) argument_sets;
    Interner argument_templates;
    Buffer argument_values;

    VECTOR(Span) intervals;
    VECTOR(Nesting) nesting;                  /* Derived, unless the reader gives it. */
    VECTOR(int64_t) interval_command_buffers; /* Empty, or one for each interval. */
    VECTOR(Step) steps;                       /* Derived, by interval. A narrowed layer keeps those of the whole. */
    StringId step_pattern;                    /* As given to --step-pattern, if it matched. */
    VECTOR(Link) call_correlations, op_external_ids;
    VECTOR(Launch) launches;
    Interner launch_shapes;

    Points instants, counters, flows;
    VECTOR(Frame) frames;
    Interner frame_keys;
    VECTOR(InlinedCaller) inlined_callers;
    Interner stacks;
    VECTOR(Index) stack_openings; /* For each stack, how many innermost frames are the profiler's own. */

    VECTOR(Sample) samples;

    VECTOR(Metric) metrics; /* Derived from the samples or stalls, unless the reader gives any. */
    Index default_metric;
    VECTOR(Weight) weights;
    Interner metric_keys, weight_keys;
    bool times_are_ticks;
    VECTOR(int64_t) tick_frequencies; /* By the StringId of a pid. */
    VECTOR(AppEvent) app_events;
    VECTOR(SnapshotValue) snapshot_values;

    VECTOR(CommandBuffer) command_buffers;
    VECTOR(Stage) stages;
    Interner encoders;

    VECTOR(Stall) stalls;
    VECTOR(StallReport) stall_reports;

    bool has_users_collectives; /* --communication made a difference. */
    bool is_linked;             /* Its intervals are nested, and its launches tied to them. */
    Deriving *deriving;         /* While other threads do that. */
    VECTOR(Rows) derived;       /* See derive/derivations.h. */
} Layer;

Layer *layer_new(void);
void layer_free(Layer *layer);

/* Whether the capture held no record at all, as the log of a fixed build does. */
bool layer_is_empty(const Layer *layer);

/* Whether its intervals were exported as rows of a table, and so have depths but no parents. */
bool layer_has_lanes(const Layer *layer);

/* Counts one oddity at layer->place. */
void layer_note(Layer *layer, NoteKind kind, Text detail);

/* Records that this capture needed a rule which earlier readers lacked. The view _revisions lists the rules. */
void layer_used_rule(Layer *layer, const char *rule);

/* Widens the layer's time range to hold this span. */
void layer_cover(Layer *layer, int64_t start_ns, int64_t end_ns);

/* Interns text, repairing it if it is not UTF-8. NO_TEXT gives 0. */
StringId layer_string(Layer *layer, Text text);

/* Interns a number as its decimal text. NO_NUMBER gives 0. */
StringId layer_number(Layer *layer, int64_t number);

/* Valid until the next new string. 0 gives NO_TEXT. */
static inline Text layer_text(const Layer *layer, StringId id) {
    return id ? interner_key(&layer->strings, id - 1) : NO_TEXT;
}

/* The length of an array by StringId, which has a place for 0 too. */
static inline Index string_id_count(const Layer *layer) {
    return interner_count(&layer->strings) + 1;
}

/* The track that was first made with exactly these fields. */
Index layer_track(Layer *layer, Track track);

/* New labels have ROLE_PLAIN. */
Index layer_label(Layer *layer, StringId category, StringId name);

/* A label with the same words that stays plain. An async span is never an op or a launch, whatever it is called. */
Index layer_plain_label(Layer *layer, Index label);

static inline LaunchShape launch_shape(const Layer *layer, const Launch *launch) {
    LaunchShape shape;
    memcpy(&shape, layer->launch_shapes.keys.bytes + launch->shape * sizeof shape, sizeof shape);
    return shape;
}

#define AMBIGUOUS NO_INDEX

/* `*chosen` starts as 0, and ends as the one string that was voted for, or AMBIGUOUS. */
static inline void vote(StringId *chosen, StringId string) {
    if (string)
        *chosen = !*chosen || *chosen == string ? string : AMBIGUOUS;
}

static inline StringId pid_of(const Layer *layer, const Span *span) {
    return layer->tracks.items[span->track].pid;
}

static inline Encoder layer_encoder(const Layer *layer, Index index) {
    Encoder encoder;
    memcpy(&encoder, interner_key(&layer->encoders, index).bytes, sizeof encoder);
    return encoder;
}

static inline StringId span_name(const Layer *layer, const Span *span) {
    return layer->labels.items[span->label].name;
}

/* 0 for NO_INDEX. */
static inline StringId interval_name(const Layer *layer, Index interval) {
    return interval == NO_INDEX ? 0 : span_name(layer, &layer->intervals.items[interval]);
}

static inline Role span_role(const Layer *layer, const Span *span) {
    return layer->labels.items[span->label].role;
}

/* These number all spans in a row: the intervals, and then the launches. */
static inline Index layer_span_count(const Layer *layer) {
    return layer->intervals.count + layer->launches.count;
}

static inline Span *layer_span(const Layer *layer, Index i) {
    return i < layer->intervals.count ? &layer->intervals.items[i]
                                      : &layer->launches.items[i - layer->intervals.count].span;
}

void layer_set_frequency(Layer *layer, StringId pid, int64_t ticks_per_second);
int64_t layer_frequency(const Layer *layer, StringId pid);

/* NO_NUMBER unless the process has a frequency. */
int64_t layer_ticks_to_ns(const Layer *layer, StringId pid, int64_t ticks);
int64_t layer_sample_time_ns(const Layer *layer, const Sample *sample);

#endif
