#include "import/xctrace/signposts.h"

void signposts_begin(Signposts *signposts, Text key, Span span) {
    Index index = intern(&signposts->keys, key);
    if (index == signposts->innermost.count)
        PUSH(signposts->innermost, NO_INDEX);
    PUSH(signposts->begun, (OpenSignpost){span, signposts->innermost.items[index]});
    signposts->innermost.items[index] = signposts->begun.count - 1;
    signposts->open_count++;
}

const Span *signposts_end(Signposts *signposts, Text key) {
    Index index = interner_find(&signposts->keys, key);
    if (index == NO_INDEX || signposts->innermost.items[index] == NO_INDEX)
        return NULL;
    const OpenSignpost *open = &signposts->begun.items[signposts->innermost.items[index]];
    signposts->innermost.items[index] = open->outer;
    signposts->open_count--;
    return &open->span;
}

void signposts_free(Signposts *signposts) {
    interner_free(&signposts->keys);
    free(signposts->innermost.items);
    free(signposts->begun.items);
}
