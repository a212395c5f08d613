/* Writing JSON into a buffer, splitting what was written, and making yajl parsers.
 * yajl's own generator stops at depth 128, and cannot write fragments or repair text. */
#ifndef TSDB_BASE_JSON_H
#define TSDB_BASE_JSON_H

#include <yajl/yajl_parse.h>

#include "base/buffer.h"
#include "base/cell.h"

/* Quoted, valid UTF-8, with control codes escaped. */
void json_add_string(Buffer *out, Text text);

/* A number that is not finite becomes null. */
void json_add_cell(Buffer *out, Cell cell);

/* Adds a comma unless `out` is empty or ends where a first item or a member's value goes. */
void json_separate(Buffer *out);

/* `"key":`, after a comma if one is needed. */
void json_add_key(Buffer *out, const char *key);
void json_add_member(Buffer *out, const char *key, Cell value);
/* Adds nothing if the value is NULL. */
void json_add_optional(Buffer *out, const char *key, Cell value);

/* The shortest decimal that reads back as `real`. */
void buffer_add_real(Buffer *out, double real);

/* Removes the first value, and the comma after it, from the inside of a compact JSON array or object. */
Text json_take_value(Text *rest);

/* Removes the string that *rest starts with, and returns it with its quotes. */
Text json_take_string(Text *rest);

/* Adds the text that such a string stands for, which is never longer. Any other value is added as it is. */
void json_add_unquoted(Buffer *out, Text value);

/* A parser that lets invalid UTF-8 through, for the layer to repair. Release it with yajl_free. */
yajl_handle json_parser(const yajl_callbacks *callbacks, void *context);

/* What yajl says is wrong, on one line. */
void json_describe_error(yajl_handle parser, char *description, size_t size);

#endif
