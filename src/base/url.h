/* Finds the credentials of the URLs in a text. It allocates nothing, so error messages can use it. */
#ifndef TSDB_BASE_URL_H
#define TSDB_BASE_URL_H

#include "base/text.h"

/* False is certain, and quick to find. */
bool may_hold_url_credentials(Text text);

/* Removes from every URL its `user:password@`, and its query and fragment if they may hold a token.
 * Works in place, and returns the new length. */
size_t remove_url_credentials(char *bytes, size_t length);

#endif
