/* Puts a capture that was read into the session, under the names that the command line gives, and tells the user. */
#ifndef TSDB_CLI_STORING_H
#define TSDB_CLI_STORING_H

#include "cli/captures.h"
#include "session/session.h"

typedef struct {
    const Call *call;
    Session session;     /* Opened for the first layer, so that a failed first import makes no file. */
    Interner stored_ids; /* Of the layers stored so far, which --replace must spare. */
} Storing;

bool store_capture(Storing *storing, const Capture *capture, Layer *layer, Error *error);
void storing_finish(Storing *storing);

/* Adds a line for each of a layer's import notes, for say_lines to print on standard error. */
void add_notes(Buffer *lines, Text subject, const Layer *layer);

#endif
