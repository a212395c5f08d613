#include "base/protobuf.h"

ProtoStatus proto_take_varint(Text *rest, uint64_t *value) {
    enum { LONGEST_VARINT = 10 };
    *value = 0;
    for (size_t i = 0; i < LONGEST_VARINT; i++) {
        if (i == rest->length)
            return PROTO_CUT_OFF;
        unsigned char byte = (unsigned char)rest->bytes[i];
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *rest = text_from(*rest, i + 1);
            return PROTO_OK;
        }
    }
    return PROTO_INVALID;
}

ProtoStatus proto_take_field(Text *rest, ProtoField *field) {
    uint64_t tag;
    *field = (ProtoField){0};
    ProtoStatus status = proto_take_varint(rest, &tag);
    if (status != PROTO_OK)
        return status;
    field->number = tag >> 3;
    field->type = (WireType)(tag & 7);
    if (field->type == WIRE_VARINT || field->type == WIRE_BYTES)
        status = proto_take_varint(rest, &field->value);
    else if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
        field->value = field->type == WIRE_FIXED64 ? 8 : 4;
    else
        return PROTO_INVALID;
    if (!field->number)
        return PROTO_INVALID;
    if (status != PROTO_OK || field->type == WIRE_VARINT)
        return status;
    if (field->value > rest->length)
        return PROTO_CUT_OFF;
    field->bytes = text_before(*rest, field->value);
    *rest = text_from(*rest, field->value);
    return PROTO_OK;
}

void proto_add_varint(Buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        buffer_add_byte(out, (char)(value | 0x80));
    buffer_add_byte(out, (char)value);
}

void proto_add_integer(Buffer *out, unsigned number, uint64_t value) {
    if (!value)
        return;
    proto_add_varint(out, number << 3 | WIRE_VARINT);
    proto_add_varint(out, value);
}

void proto_add_bytes(Buffer *out, unsigned number, Text bytes) {
    proto_add_varint(out, number << 3 | WIRE_BYTES);
    proto_add_varint(out, bytes.length);
    buffer_add(out, bytes);
}

void proto_move_message(Buffer *out, unsigned number, Buffer *message) {
    proto_add_bytes(out, number, buffer_text(message));
    message->length = 0;
}
