/* --pid, --process, --tid and --thread. */
#include <inttypes.h>
#include <stdlib.h>

#include "layer/stacks.h"
#include "narrow/selection.h"

static bool is_number(const Layer *layer, StringId id, int64_t wanted) {
    int64_t number;
    return wanted == NO_NUMBER || (parse_integer(layer_text(layer, id), &number) && number == wanted);
}

static bool names_program(Text name, const char *wanted) {
    Text stem = text_before(name, strlen(wanted));
    return text_is_ignoring_case(stem, wanted) &&
           (stem.length == name.length || text_is_ignoring_case(text_from(name, stem.length), ".exe"));
}

/* By a pid's StringId. Where a capture names no process, one goes by the executables that its samples were in. */
static bool *find_named_processes(const Layer *layer, const char *wanted) {
    bool *is_named = allocate(string_id_count(layer), sizeof *is_named);
    for (Index i = 0; wanted && i < layer->tracks.count; i++)
        is_named[layer->tracks.items[i].pid] |=
            names_program(layer_text(layer, layer->tracks.items[i].process_name), wanted);
    for (Index i = 0; wanted && i < layer->samples.count; i++) {
        const Track *track = &layer->tracks.items[layer->samples.items[i].track];
        Index leaf = track->process_name ? NO_INDEX : stack_leaf(layer, layer->samples.items[i].stack);
        is_named[track->pid] |=
            leaf != NO_INDEX && names_program(layer_text(layer, layer->frames.items[leaf].module), wanted);
    }
    return is_named;
}

static bool *match_processes(const Layer *layer, const Filter *filter) {
    bool *matches = allocate(layer->tracks.count, sizeof *matches),
         *is_named = find_named_processes(layer, filter->process);
    for (Index i = 0; i < layer->tracks.count; i++) {
        const Track *track = &layer->tracks.items[i];
        matches[i] = is_number(layer, track->pid, filter->pid) &&
                     (!filter->process || (track->process_name && !track->pid
                                               ? names_program(layer_text(layer, track->process_name), filter->process)
                                               : is_named[track->pid]));
    }
    free(is_named);
    return matches;
}

bool filter_keeps_all(const Layer *layer, const Filter *filter) {
    bool *matches = match_processes(layer, filter), any = false;
    bool all = !filters_threads(filter) && !filters_time(filter) && !filters_names(filter);
    for (Index i = 0; i < layer->tracks.count; i++) {
        const Track *track = &layer->tracks.items[i];
        int64_t pid;
        any |= matches[i] && track->kind == TRACK_THREAD;
        all &= matches[i] || (track->kind != TRACK_THREAD && !track->table_name) ||
               !parse_integer(layer_text(layer, track->pid), &pid);
    }
    free(matches);
    return any && all;
}

static void add_choice(Interner *choices, Text id, Text name) {
    Buffer choice = {0};
    buffer_add(&choice, id);
    if (name.length)
        buffer_printf(&choice, id.length ? " (%.*s)" : "%.*s", (int)name.length, name.bytes);
    if (choice.length)
        intern(choices, buffer_text(&choice));
    buffer_free(&choice);
}

/* Threads are listed for the processes that matched. */
static bool fail_tracks(Selection *selection, const bool *processes, const char *name, int64_t number) {
    const Layer *layer = selection->layer;
    Interner choices = {0};
    for (Index i = 0; i < layer->tracks.count; i++) {
        const Track *track = &layer->tracks.items[i];
        if (processes ? processes[i] : track->kind == TRACK_THREAD || track->table_name)
            add_choice(&choices, layer_text(layer, processes ? track->tid : track->pid),
                       layer_text(layer, processes ? track->name : track->process_name));
    }
    Buffer wanted = {0};
    if (number != NO_NUMBER)
        buffer_add_integer(&wanted, number);
    if (name)
        buffer_printf(&wanted, wanted.length ? " (%s)" : "%s", name);
    fail_unmatched(selection, processes ? "thread" : "process", buffer_string(&wanted), &choices);
    buffer_free(&wanted);
    return false;
}

bool select_tracks(Selection *selection) {
    const Layer *layer = selection->layer;
    const Filter *filter = selection->filter;
    bool *processes = match_processes(layer, filter), any_process = !filters_processes(filter),
         any_thread = !filters_threads(filter);
    selection->has_track = allocate(layer->tracks.count, sizeof *selection->has_track);
    for (Index i = 0; i < layer->tracks.count; i++) {
        const Track *track = &layer->tracks.items[i];
        selection->has_track[i] = processes[i] && is_number(layer, track->tid, filter->tid) &&
                                  (!filter->thread || glob_matches(filter->thread, layer_text(layer, track->name)));
        any_process |= processes[i];
        any_thread |= selection->has_track[i];
    }
    bool ok = (any_process || fail_tracks(selection, NULL, filter->process, filter->pid)) &&
              (any_thread || fail_tracks(selection, processes, filter->thread, filter->tid));
    free(processes);
    return ok;
}
