#include "output/folded.h"

#include <stdlib.h>

#include "output/readable.h"

static void add_frame(Buffer *out, Text name) {
    size_t start = out->length;
    add_printable(out, name.length ? name : TEXT("<no name>"));
    for (size_t i = start; i < out->length; i++)
        if (out->bytes[i] == ';')
            out->bytes[i] = ':';
}

/* Flame-graph tools would take a leaf's final number, as in "batch 3", for a second weight. */
static void guard_final_number(Buffer *out) {
    size_t at = out->length;
    while (at > 0 && (is_digit(out->bytes[at - 1]) || out->bytes[at - 1] == '.'))
        at--;
    if (at > 0 && at < out->length && out->bytes[at - 1] == ' ')
        out->bytes[at - 1] = '_';
}

void print_folded(Sink *sink, const CallTree *tree) {
    VECTOR(Index) path = {0};
    for (Index leaf = 0; leaf < tree->nodes.count && sink_flush(sink); leaf++) {
        if (tree->nodes.items[leaf].self[BASE] <= 0)
            continue;
        for (Index node = leaf; node != NO_INDEX; node = tree->nodes.items[node].parent)
            PUSH(path, tree->nodes.items[node].name);
        while (path.count) {
            add_frame(&sink->text, interner_key(&tree->names, path.items[--path.count]));
            buffer_add_string(&sink->text, path.count ? ";" : "");
        }
        guard_final_number(&sink->text);
        buffer_printf(&sink->text, " %.0f\n", tree->nodes.items[leaf].self[BASE]);
    }
    free(path.items);
}
