#include "import/pprof/fields.h"

#include <inttypes.h>

static bool is_known(const ProtoField *field) {
    return field->number <= PROFILE_DOCUMENTATION;
}

static bool has_right_type(const ProtoField *field) {
    if (field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE)
        return field->type == WIRE_BYTES;
    return field->type == WIRE_VARINT || (field->number == PROFILE_COMMENT && field->type == WIRE_BYTES);
}

/* Sets *length to that of the field, which is all in the input unless it is cut off or over the limit. */
static ProtoStatus peek_field(Input *input, ProtoField *field, size_t *length) {
    Text head = input_peek(input, LONGEST_FIELD_OPENING), rest = head;
    ProtoStatus status = proto_take_field(&rest, field);
    if (status == PROTO_CUT_OFF && field->value <= MAX_TOKEN_BYTES) {
        head = rest = input_peek(input, LONGEST_FIELD_OPENING + field->value);
        status = proto_take_field(&rest, field);
    }
    *length = head.length - rest.length;
    return status;
}

bool each_field(Reading *reading, bool is_repeat, FieldReader read, void *context) {
    Input *input = reading->input;
    size_t length;
    for (int64_t offset = 0; input_peek(input, 1).length; offset += (int64_t)length) {
        ProtoField field;
        ProtoStatus status = peek_field(input, &field, &length);
        reading->layer->place = AT_BYTE(offset);
        if (status != PROTO_INVALID && field.type == WIRE_BYTES && field.value > MAX_TOKEN_BYTES)
            return fail(reading->error, "at byte %" PRId64 ", field %" PRIu64 " is " TOO_LONG, offset, field.number);
        if (status != PROTO_OK)
            return is_repeat || damaged_here(reading, status == PROTO_CUT_OFF ? "the profile is cut off inside a field"
                                                                              : "the bytes are no field of a profile");
        if (is_known(&field) && has_right_type(&field)) {
            if (!read(context, &field))
                return false;
        } else if (!is_repeat && !is_known(&field)) {
            layer_note(reading->layer, NOTE_OTHER_FIELD, NO_TEXT);
        } else if (!is_repeat && !damaged_here(reading, "field %" PRIu64 " has the wrong wire type", field.number)) {
            return false;
        }
        input_skip(input, length);
    }
    return true;
}

bool read_varints(Text message, Varints *varints) {
    *varints = (Varints){0};
    for (ProtoField field; message.length;) {
        if (proto_take_field(&message, &field) != PROTO_OK)
            return false;
        if (field.type == WIRE_VARINT && field.number < COUNT_OF(varints->of))
            varints->of[field.number] = field.value;
    }
    return true;
}

static bool is_value_type(Text message) {
    for (ProtoField field; message.length;)
        if (proto_take_field(&message, &field) != PROTO_OK || field.type != WIRE_VARINT || field.number > TYPE_UNIT)
            return false;
    return true;
}

/* There is no magic number. */
Certainty pprof_recognizes(Input *input) {
    enum { HEAD_BYTES = 4096 };
    Text head = text_before(input_peek(input, HEAD_BYTES), HEAD_BYTES);
    bool is_binary = false;
    for (size_t i = 0; i < head.length; i++)
        is_binary |= (unsigned char)head.bytes[i] < '\t';
    int fields = 0;
    for (ProtoField field; is_binary && head.length; fields++) {
        bool is_record = head.bytes[0] == (PROFILE_RECORD << 3 | WIRE_BYTES);
        ProtoStatus status = proto_take_field(&head, &field);
        if (status == PROTO_CUT_OFF) {
            fields += is_record && fields; /* A very deep stack. */
            break;
        }
        bool is_type = field.number == PROFILE_SAMPLE_TYPE || field.number == PROFILE_PERIOD_TYPE;
        if (status == PROTO_INVALID || !is_known(&field) || !has_right_type(&field) ||
            (is_type && !is_value_type(field.bytes)))
            return SURELY_NOT;
    }
    return fields >= 2 ? SURELY : SURELY_NOT;
}
