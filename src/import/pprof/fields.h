/* Walks the fields of a profile.proto, and picks the integers out of its messages. */
#ifndef TSDB_IMPORT_PPROF_FIELDS_H
#define TSDB_IMPORT_PPROF_FIELDS_H

#include "base/pprof_fields.h"
#include "base/protobuf.h"
#include "import/format.h"

/* The field's bytes last until it returns. It returns false to stop. */
typedef bool (*FieldReader)(void *context, const ProtoField *field);

/* Consumes the input, with the layer's place at each field. A `repeat` passes over the damage that is known by then. */
bool each_field(Reading *reading, bool is_repeat, FieldReader read, void *context);

/* A message's varints, by field number. */
typedef struct {
    uint64_t of[8];
} Varints;

/* False if the message is not well formed. */
bool read_varints(Text message, Varints *varints);

Certainty pprof_recognizes(Input *input);

#endif
