#include "base/embedded.h"

#include "base/text.h"

const char *embedded_text(const char *path) {
    const EmbeddedFile *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}

const EmbeddedFile *embedded_next(const char *folder, const EmbeddedFile *previous) {
    for (const EmbeddedFile *file = previous ? previous + 1 : embedded_files; file->path; file++)
        if (text_starts(text_of(file->path), folder))
            return file;
    return NULL;
}
