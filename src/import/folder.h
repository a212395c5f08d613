/* The captures that a path stands for: itself, or the files of a folder. */
#ifndef TSDB_IMPORT_FOLDER_H
#define TSDB_IMPORT_FOLDER_H

#include "base/error.h"
#include "base/memory.h"

typedef VECTOR(char *) Paths;

bool is_folder(const char *path);

/* Adds the folder's visible files, with rank2 before rank10, to `captures`, and its tables of contents to `tocs`.
 * Sessions are left out, so call it before opening one. The caller frees both lists, even when this fails. */
bool list_folder(const char *folder, Paths *captures, Paths *tocs, Error *error);

/* An empty file with a capture's name is what a crashed job leaves, and is no bystander in a folder. */
bool is_empty_capture(const char *path);

void paths_free(Paths *paths);

/* A layer's default name: the file's name without its extensions, as valid UTF-8. */
void add_default_name(Buffer *out, const char *path);

#endif
