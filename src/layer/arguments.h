/* Event arguments are split in two: a template, which is the JSON with a hole for each integer that changes from
 * event to event and is stored once, and those integers, which stay with the event. */
#ifndef TSDB_LAYER_ARGUMENTS_H
#define TSDB_LAYER_ARGUMENTS_H

#include "layer/layer.h"

/* JSON never holds a raw control byte, so this cannot clash with it. */
#define ARGUMENT_HOLE '\x01'

/* schema/fragments/arguments.sql fills exactly this many. */
enum { MAX_ARGUMENT_HOLES = 8 };

/* Whether a number in JSON text can leave a hole, and whether it is so large that it is likely an id or a size. */
bool fits_argument_hole(Text number);
bool likely_varies(Text number);

/* `values` are the integers for the holes, each followed by a comma. An empty template or object gives NO_ARGUMENTS. */
Arguments layer_arguments(Layer *layer, Text template, Text values);

/* The same for a template that gave this set before. */
Arguments layer_arguments_in_set(Layer *layer, Index set, Text values);

/* The members of both, as for a span whose begin and end each have some. The second's win. */
Arguments layer_join_arguments(Layer *layer, Arguments first, Arguments second);

/* The integers as a JSON array, or NO_TEXT. */
Text layer_argument_values(const Layer *layer, Arguments arguments);

/* One argument as JSON, or NO_TEXT. It must not be an integer that varies, since only the set is looked at.
 * Valid until the next new set. */
Text layer_shared_argument(const Layer *layer, Index set, const char *key);

/* Any argument as JSON, though a string without its quotes; or NO_TEXT. It lies in `scratch`. */
Text layer_argument(const Layer *layer, Arguments arguments, const char *key, Buffer *scratch);

/* One integer argument, which may be written as text; or NO_NUMBER. */
int64_t layer_integer_argument(const Layer *layer, Arguments arguments, const char *key);

/* Adds a set's template to `out` as a format for SQL's printf. */
void layer_argument_format(const Layer *layer, Index set, Buffer *out);

/* The same for a bare template, and back. */
void add_format_of_template(Buffer *out, Text template);
void add_template_of_format(Buffer *out, Text format);

/* Adds the arguments that such a format and its values stand for, as schema/fragments/arguments.sql does. */
void add_filled_format(Buffer *out, Text format, Text values);

/* The reverse of layer_argument_format and layer_argument_values, for loading a stored layer. */
Index layer_argument_set_from_format(Layer *layer, Text format);
uint32_t layer_keep_argument_values(Layer *layer, Text json);

#endif
