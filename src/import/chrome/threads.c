#include "import/chrome/threads.h"

StringId identifier(Layer *layer, Text text) {
    int64_t number;
    if (text_ends(text, ".0") && parse_integer(text_before(text, text.length - 2), &number))
        return layer_number(layer, number);
    bool padded = text.length > 1 && (text.bytes[0] == '0' || text_starts(text, "-0"));
    return padded && parse_integer(text, &number) ? layer_number(layer, number) : layer_string(layer, text);
}

static void remember(Buffer *last, Text text) {
    last->length = 0;
    buffer_add(last, text);
}

Index threads_find(Threads *threads, Text pid, Text tid) {
    if (pid.length && tid.length && text_equals(pid, buffer_text(&threads->last_pid)) &&
        text_equals(tid, buffer_text(&threads->last_tid)))
        return threads->last;
    remember(&threads->last_pid, pid);
    remember(&threads->last_tid, tid);
    StringId key[2];
    key[0] = identifier(threads->layer, pid);
    key[1] = identifier(threads->layer, tid);
    threads->last = intern(&threads->keys, KEY(key));
    if (threads->last == threads->list.count)
        PUSH(threads->list, (Thread){key[0], key[1], 0, {NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX}});
    return threads->last;
}

void threads_name_process(Threads *threads, Text pid, StringId name) {
    StringId process = identifier(threads->layer, pid);
    while (threads->process_names.count <= process)
        PUSH(threads->process_names, 0);
    threads->process_names.items[process] = name;
}

Index threads_track(Threads *threads, Index thread, TrackKind kind) {
    Thread *owner = &threads->list.items[thread];
    if (owner->tracks[kind] == NO_INDEX) {
        owner->tracks[kind] = threads->layer->tracks.count;
        PUSH(threads->layer->tracks, (Track){.kind = kind, .pid = owner->pid, .tid = owner->tid});
    }
    return owner->tracks[kind];
}

Index threads_any_track(Threads *threads, Index thread) {
    const Index *tracks = threads->list.items[thread].tracks;
    for (int kind = 0; kind < TRACK_KIND_COUNT; kind++)
        if (tracks[kind] != NO_INDEX)
            return tracks[kind];
    return threads_track(threads, thread, TRACK_THREAD);
}

void threads_name_tracks(const Threads *threads) {
    Track *tracks = threads->layer->tracks.items;
    for (Index i = 0; i < threads->list.count; i++)
        for (int kind = 0; kind < TRACK_KIND_COUNT; kind++)
            if (threads->list.items[i].tracks[kind] != NO_INDEX)
                tracks[threads->list.items[i].tracks[kind]].name = threads->list.items[i].name;
    for (Index i = 0; i < threads->layer->tracks.count; i++)
        if (tracks[i].pid < threads->process_names.count)
            tracks[i].process_name = threads->process_names.items[tracks[i].pid];
}

void threads_free(Threads *threads) {
    free(threads->list.items);
    interner_free(&threads->keys);
    buffer_free(&threads->last_pid);
    buffer_free(&threads->last_tid);
    free(threads->process_names.items);
}
