/* A capture as a file on disk, for a library or a program that cannot read a stream. */
#ifndef TSDB_IMPORT_PLAIN_FILE_H
#define TSDB_IMPORT_PLAIN_FILE_H

#include "base/input.h"

/* Zero-initialise it. */
typedef struct {
    Buffer path;
    bool is_temporary;
} PlainFile;

/* Reads the input to its end. The file is `path` itself, unless that is a pipe or compressed. */
bool plain_file_of(PlainFile *file, const char *path, Input *input, Error *error);

/* An empty one. */
bool plain_file_make(PlainFile *file, Error *error);

/* Removes a temporary file, which whoever has it open can go on reading. Call it even after a failure. */
void plain_file_release(PlainFile *file);

#endif
