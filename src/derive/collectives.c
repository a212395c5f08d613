/* What PyTorch's arguments say of each collective: on the kernel itself, or on an op around its call. */
#include "derive/derivations.h"
#include "layer/arguments.h"

typedef struct {
    Index launch;
    StringId name, op_name, process_group, sequence, group_size;
    int64_t bytes, largest_bytes;
} Collective;

#define NAME_KEY "Collective name"

static int64_t size_of_type(Text type) {
    static const char *const types[] = {
        "Byte Char Bool QInt8 QUInt8 Float8_e4m3fn Float8_e4m3fnuz Float8_e5m2 Float8_e5m2fnuz",
        "Half BFloat16 Short UInt16", "Float Int UInt32 QInt32 ComplexHalf", "Double Long UInt64 ComplexFloat",
        "ComplexDouble"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (Text rest = text_of(types[i]); rest.length;)
            if (text_equals(text_take_word(&rest), type))
                return (int64_t)1 << i;
    return NO_NUMBER;
}

static Arguments find_description(const Layer *layer, const Launch *launch) {
    if (layer_shared_argument(layer, launch->span.arguments.set, NAME_KEY).bytes)
        return launch->span.arguments;
    if (launch->op == NO_INDEX)
        return NO_ARGUMENTS;
    Arguments of_op = layer->intervals.items[launch->op].arguments;
    Index outer = layer->nesting.items[launch->op].parent_op;
    return layer_shared_argument(layer, of_op.set, NAME_KEY).bytes ? of_op
           : outer == NO_INDEX                                     ? NO_ARGUMENTS
                                                                   : layer->intervals.items[outer].arguments;
}

static StringId string_argument(Layer *layer, Arguments arguments, const char *key, Buffer *scratch) {
    Text value = layer_argument(layer, arguments, key, scratch);
    return text_is(value, "null") ? 0 : layer_string(layer, value);
}

static int64_t bytes_of(int64_t elements, int64_t size) {
    int64_t bytes;
    return elements == NO_NUMBER || size == NO_NUMBER || __builtin_mul_overflow(elements, size, &bytes) ? NO_NUMBER
                                                                                                        : bytes;
}

static Collective describe(Layer *layer, Index index, Buffer *scratch) {
    const Launch *launch = &layer->launches.items[index];
    Arguments arguments = find_description(layer, launch);
    Collective collective = {.launch = index, .name = string_argument(layer, arguments, NAME_KEY, scratch)};
    if (!collective.name) {
        collective.name = span_name(layer, &launch->span);
        collective.op_name = interval_name(layer, launch->op);
    }
    collective.process_group = string_argument(layer, arguments, "Process Group Name", scratch);
    collective.sequence = string_argument(layer, arguments, "Seq", scratch);
    collective.group_size = string_argument(layer, arguments, "Group size", scratch);
    int64_t size = size_of_type(layer_argument(layer, arguments, "dtype", scratch));
    int64_t in = layer_integer_argument(layer, arguments, "In msg nelems");
    int64_t out = layer_integer_argument(layer, arguments, "Out msg nelems");
    collective.bytes = bytes_of(in, size);
    collective.largest_bytes = in == NO_NUMBER ? NO_NUMBER : bytes_of(larger(in, out), size);
    return collective;
}

static void collective_row(RowSource *w, Index i, Row *row) {
    const Collective *collective = row_item(w, i);
    const Launch *launch = &w->layer->launches.items[collective->launch];
    put(row, "device", number_or_string(w, launch_shape(w->layer, launch).device));
    put(row, "start_ns", cell_integer(launch->span.start_ns));
    put(row, "duration_ns", cell_integer(launch->span.duration_ns));
    put(row, "name", string_cell(w, collective->name));
    put(row, "op_name", string_cell(w, collective->op_name));
    put(row, "process_group", string_cell(w, collective->process_group));
    put(row, "sequence", number_or_string(w, collective->sequence));
    put(row, "group_size", number_or_string(w, collective->group_size));
    put(row, "bytes", cell_integer(collective->bytes));
    put(row, "largest_bytes", cell_integer(collective->largest_bytes));
}

void derive_collectives(Layer *layer, Rows *rows) {
    VECTOR(Collective) collectives = {0};
    Buffer scratch = {0};
    for (Index i = 0; i < layer->launches.count; i++)
        if (span_role(layer, &layer->launches.items[i].span) == ROLE_COLLECTIVE)
            PUSH(collectives, describe(layer, i, &scratch));
    buffer_free(&scratch);
    rows[0] = ROWS(collectives, collective_row);
}
