/* Parses one JSON line into the scalar members of its object and of its "data" object. */
#ifndef TSDB_IMPORT_ETW_RECORD_H
#define TSDB_IMPORT_ETW_RECORD_H

#include "base/input.h"
#include "base/json.h"
#include "base/json_shapes.h"
#include "base/memory.h"

typedef struct {
    uint32_t key_start, key_length, value_length;
    bool in_data, is_null;
} Member;

/* A member of all lines of one shape. Its key, and its value unless that is in a slot, are in Record.known_text. */
typedef struct {
    Member member;
    int slot; /* Or -1. */
    bool is_last;
} KnownMember;

/* Zero-initialise it. */
typedef struct {
    VECTOR(Member) members; /* Of every line since record_clear. */
    Buffer text;

    JsonShapes shapes; /* Their meanings are the first of their members. */
    VECTOR(KnownMember) known;
    Buffer known_text;
    VECTOR(const char *) sources; /* Where yajl found the value of each member of the line in hand. */

    yajl_handle parser;
    int depth, objects;
    Member next;
    bool in_data, too_deep;
} Record;

/* One line's members. */
typedef struct {
    const Record *record;
    Index first, end;
} Fields;

void record_clear(Record *record);

/* Adds the line's members. Fails with ERROR_DAMAGED unless it is one whole JSON object. */
bool record_parse(Record *record, Text line, int64_t line_number, Error *error);
void record_free(Record *record);

Text member_key(const Record *record, const Member *member);

/* NO_TEXT for null. */
Text member_value(const Record *record, const Member *member);

/* NO_TEXT for a member that is missing or null. */
Text record_field(Fields fields, bool in_data, const char *key);

#endif
