#include "record/run_names.h"

#include <ctype.h>

#include "base/files.h"

typedef VECTOR(Text) Parts;

static bool is_plain(Text part) {
    for (size_t i = 0; i < part.length; i++)
        if (!isalnum((unsigned char)part.bytes[i]) && !strchr("._+-", part.bytes[i]))
            return false;
    return part.length && part.bytes[0] != '.' && part.bytes[0] != '-';
}

/* The parts of the program's path, from its name upwards, and then likewise of each file that the command names. */
static void find_parts(const char *command, Parts *parts) {
    bool has_program = false;
    for (Text rest = text_of(command); rest.length;) {
        Text word = text_take_until(&rest, ' ');
        char *path = copy_text(word);
        bool is_path = word.length && !text_contains(word, "=") && (!has_program || file_size(path) >= 0);
        free(path);
        /* What follows a quote may be the inside of a value. */
        if (text_contains(word, "'") || text_contains(word, "\"") || text_contains(word, "\\"))
            return;
        has_program |= is_path;
        while (is_path && word.length) {
            size_t slash = text_find_last_byte(word, '/');
            Text part = slash == NOT_FOUND ? word : text_from(word, slash + 1);
            if (is_plain(part))
                PUSH(*parts, part);
            word = text_before(word, slash == NOT_FOUND ? 0 : slash);
        }
    }
}

static bool tells_apart(const Parts *parts, Index count, Index place) {
    for (Index i = 0; i < count; i++) {
        if (place >= parts[i].count)
            return false;
        for (Index other = 0; other < i; other++)
            if (text_equals(parts[i].items[place], parts[other].items[place]))
                return false;
    }
    return true;
}

void add_default_run_name(Buffer *out, const Words *commands, Index which) {
    Parts *parts = allocate(commands->count, sizeof *parts);
    for (Index i = 0; i < commands->count; i++)
        find_parts(commands->items[i], &parts[i]);
    Index place = 0;
    while (place < parts[which].count && !tells_apart(parts, commands->count, place))
        place++;
    if (place < parts[which].count)
        buffer_add(out, parts[which].items[place]);
    else if (commands->count == 2)
        buffer_add_string(out, which ? "new" : "base");
    else
        buffer_printf(out, "run%u", which + 1);
    for (Index i = 0; i < commands->count; i++)
        free(parts[i].items);
    free(parts);
}
