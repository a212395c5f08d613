/* The wire format of protocol buffers: varints, and fields that hold bytes. */
#ifndef TSDB_BASE_PROTOBUF_H
#define TSDB_BASE_PROTOBUF_H

#include "base/buffer.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;
typedef enum { PROTO_OK, PROTO_CUT_OFF, PROTO_INVALID } ProtoStatus;

/* A tag and a length. */
enum { LONGEST_FIELD_OPENING = 20 };

typedef struct {
    uint64_t number;
    WireType type;
    uint64_t value; /* A varint; or else the length of the bytes, even if they are cut off. */
    Text bytes;
} ProtoField;

/* Each removes what it has read from the front of *rest. */
ProtoStatus proto_take_varint(Text *rest, uint64_t *value);
ProtoStatus proto_take_field(Text *rest, ProtoField *field);

void proto_add_varint(Buffer *out, uint64_t value);

/* Adds nothing for 0, which is every field's default. */
void proto_add_integer(Buffer *out, unsigned number, uint64_t value);
void proto_add_bytes(Buffer *out, unsigned number, Text bytes);

/* Moves `message` into a field of `out`. */
void proto_move_message(Buffer *out, unsigned number, Buffer *message);

#endif
