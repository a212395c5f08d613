/* Files of the source tree that are built into the binary, by scripts/embed.sh. */
#ifndef TSDB_BASE_EMBEDDED_H
#define TSDB_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* From the top of the tree. */
    const char *text;
} EmbeddedFile;

/* In path order, ending with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const char *embedded_text(const char *path);

/* The first file in `folder` that comes after `previous` (NULL to begin), or NULL. */
const EmbeddedFile *embedded_next(const char *folder, const EmbeddedFile *previous);

#endif
