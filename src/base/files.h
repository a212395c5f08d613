/* Which file a path names. Nothing here opens one, since closing a file drops the locks that the process has on it. */
#ifndef TSDB_BASE_FILES_H
#define TSDB_BASE_FILES_H

#include "base/buffer.h"

/* Adds the absolute path, with links followed. The file need not exist yet. */
void add_resolved_path(Buffer *out, const char *path);

/* Whether both name one regular file, or will once it exists. "-" is standard input. NULL names nothing. */
bool is_same_file(const char *path, const char *other_path);

/* Adds the folder that holds the file. */
void add_folder_of(Buffer *out, const char *path);

/* Links are followed. */
bool is_regular_file(const char *path);

/* -1 if there is no such file. */
int64_t file_size(const char *path);

/* Differs between files, and changes when one is written again, even with the same bytes. "-" is standard input. */
uint64_t file_stamp(const char *path);

/* Adds a pattern for mkstemp or mkdtemp, in $TMPDIR. */
void add_temporary_pattern(Buffer *out);

/* With all that it holds. Links are not followed. */
void remove_folder(const char *path);

#endif
