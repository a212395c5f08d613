/* The files of a folder that may be captures, and the names that layers get from files. */
#ifndef TSDB_IMPORT_FOLDER_H
#define TSDB_IMPORT_FOLDER_H

#include "base/error.h"
#include "base/memory.h"

typedef VECTOR(char *) Paths;

typedef struct {
    char *path;
    size_t name_start; /* Where the part of the path that names the layer begins. */
} CaptureFile;

/* Each list is of whole paths, with rank2 before rank10. Hidden entries and sessions are left out. */
typedef struct {
    Paths files, tocs, folders;
} Listing;

bool is_folder(const char *path);

/* It opens the files, though never those of the session at `db`. Free the listing even when this fails. */
bool list_folder(const char *folder, const char *db, Listing *listing, Error *error);
void listing_free(Listing *listing);

/* A file named by itself gives its layer its own name. The caller frees the path. */
CaptureFile capture_file(const char *path);

/* A layer's default name: the file's without its extensions, as valid UTF-8. */
void add_default_name(Buffer *out, const CaptureFile *file);

#endif
