/* Rust's symbols as its programmers write them. */
#ifndef TSDB_IMPORT_RUST_NAMES_H
#define TSDB_IMPORT_RUST_NAMES_H

#include "base/buffer.h"

/* Takes both manglings, and the older one as a C++ demangler leaves it. Its final hash stays.
 * False, with nothing added, for any other name. */
bool add_rust_name(Buffer *out, Text symbol);

#endif
