/* Numbers and names the way people read them. */
#ifndef TSDB_OUTPUT_READABLE_H
#define TSDB_OUTPUT_READABLE_H

#include "base/buffer.h"

/* Such as "197.6 us". */
void add_duration(Buffer *out, double ns);
void add_size(Buffer *out, double bytes);
/* Whole numbers in full with thousands separated, others to about four digits. */
void add_quantity(Buffer *out, double quantity);
/* Whichever of those suits the unit, such as ns, bytes or samples. */
void add_amount(Buffer *out, double amount, Text unit);

/* Adds `text` as valid UTF-8 on one line, with nothing that a terminal would act on. */
void add_printable(Buffer *out, Text text);

/* How many terminal columns printable text takes. */
size_t display_width(Text text);

/* Adds printable `text`, shortened to `width` columns if it is wider. A qualified name keeps its last part. */
void add_shortened(Buffer *out, Text text, size_t width);

/* Adds a C++ function's name without its parameter lists. */
void add_without_parameters(Buffer *out, Text name);

#endif
