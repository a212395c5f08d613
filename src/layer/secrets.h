/* What a capture's text loses on its way into a session: the credentials of URLs, the arguments of commands, and
 * environments. docs/sharing.md has the rules.
 *
 * Each function returns its input if that is clean, and otherwise a text that lies in `scratch`. */
#ifndef TSDB_LAYER_SECRETS_H
#define TSDB_LAYER_SECRETS_H

#include "base/buffer.h"

Text without_secrets(Text text, Buffer *scratch);

/* For the name of a process or a thread, which is sooner taken for a command line. */
Text title_without_secrets(Text title, Buffer *scratch);

/* For compact JSON, or the members of an object. Only strings, and arrays and objects of them, are changed, so an
 * argument template keeps its holes. */
Text json_without_secrets(Text json, Buffer *scratch);

/* The same for a capture's metadata, in which a key such as `command` leaves no doubt. */
Text metadata_without_secrets(Text json, Buffer *scratch);

/* Whether one of those removed anything. */
static inline bool was_cleaned(Text before, Text after) {
    return before.bytes != after.bytes;
}

#endif
