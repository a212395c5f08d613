/* Puts a capture that was read into the session, under the names that the command line gives, and tells the user. */
#ifndef TSDB_INGEST_STORING_H
#define TSDB_INGEST_STORING_H

#include "ingest/captures.h"
#include "session/placing/placement.h"
#include "session/session.h"

/* In place of the path of a capture that was recorded and not kept. */
#define UNKEPT_SOURCE "(recorded)"

typedef struct {
    const ImportRequest *request;
    Session session;     /* Opened for the first layer, so that a failed first import makes no file. */
    Interner stored_ids; /* Of the layers stored so far, which --replace must spare. */
    Interner stored_runs;
    Buffer recent_folder;    /* That of the last capture. */
    Interner recent_repeats; /* Those that its captures got. */
    Placed previous;         /* The last layer stored, until it is added to those above. */
} Storing;

/* Opens the session if it exists, so that a wrong --db is refused before a long read, not after it. */
bool storing_check(Storing *storing, Error *error);
bool store_capture(Storing *storing, const Capture *capture, Layer *layer, Error *error);
void storing_finish(Storing *storing);

typedef struct {
    char digits[17];
} Hash;

/* As a session stores it. */
Hash hash_as_text(uint64_t value);

#endif
