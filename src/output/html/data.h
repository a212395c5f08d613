/* Writes a page's JSON. `detail`, from 1 down, scales how much is kept, so that a page can be made to fit its budget.
 */
#ifndef TSDB_OUTPUT_HTML_DATA_H
#define TSDB_OUTPUT_HTML_DATA_H

#include "base/table.h"
#include "output/sink.h"

/* Leaves room for the page's own files under 5 MB. */
enum { PAGE_DATA_BYTES = 4500000 };

typedef struct {
    Buffer json;
    double detail;
} PageData;

/* Calls `write` with less and less detail until its JSON is within `budget`, and adds that to `out`. */
void add_fitted(Buffer *out, size_t budget, void (*write)(PageData *data, const void *subject), const void *subject);

/* At least 1. */
Index scaled(const PageData *data, Index most);

/* A JSON string, shortened if it is long. */
void data_add_name(PageData *data, Text name);

/* The member names. The keys of `used` are indexes into `names`. */
void data_add_used_names(PageData *data, const Interner *names, const Interner *used);

/* A member with text of the project's own making, which is never shortened. Empties `text`. */
void data_move_text(PageData *data, const char *key, Buffer *text);

/* The members columns, rows and more. */
void data_add_rows(PageData *data, const Table *rows, bool has_more);

void print_page(Sink *sink, Text json);

#endif
