#include "import/xctrace/toc.h"

#include <math.h>

#include "base/number.h"
#include "import/xctrace/xml.h"

typedef struct {
    Xml xml;
    Toc *toc;
    Buffer path; /* Of the open element, as /trace-toc/run. */
} TocReader;

static bool is_at(const TocReader *reader, const char *path) {
    return text_is(buffer_text(&reader->path), path);
}

static bool on_start(Xml *xml, const char *tag, const char **attributes) {
    TocReader *reader = (TocReader *)xml;
    Toc *toc = reader->toc;
    buffer_printf(&reader->path, "/%s", tag);
    if (xml->depth == 1 && !is_at(reader, "/trace-toc"))
        return fail(xml->error, "this is not a table of contents; `xctrace export --input app.trace --toc` writes one");
    if (is_at(reader, "/trace-toc/run")) {
        PUSH(toc->runs, (TocRun){.number = toc->runs.count + 1, .target_pid = NO_NUMBER, .seconds = NAN});
        parse_integer(xml_attribute(attributes, "number"), &LAST(toc->runs).number);
    } else if (is_at(reader, "/trace-toc/run/info/target/process") && !LAST(toc->runs).target_name) {
        if (!parse_integer(xml_attribute(attributes, "pid"), &LAST(toc->runs).target_pid))
            return fail(xml->error, "the target process has no pid");
        LAST(toc->runs).target_name = copy_text(xml_attribute(attributes, "name"));
    } else if (is_at(reader, "/trace-toc/run/data/table")) {
        PUSH(LAST(toc->runs).tables, copy_text(xml_attribute(attributes, "schema")));
    }
    return true;
}

static bool on_end(Xml *xml, Text text) {
    TocReader *reader = (TocReader *)xml;
    double seconds;
    if (is_at(reader, "/trace-toc/run/info/summary/duration") && parse_real(text_trim(text), &seconds))
        LAST(reader->toc->runs).seconds = seconds;
    reader->path.length = text_find_last_byte(buffer_text(&reader->path), '/');
    return true;
}

Toc *toc_read(const char *path, Error *error) {
    TocReader reader = {.xml = {.start = on_start, .end = on_end, .error = error}, .toc = allocate(1, sizeof(Toc))};
    Input input;
    bool ok = input_open(&input, path, (ReadObserver){0}, error) && xml_read(&reader.xml, &input, "");
    if (input.error.kind)
        *error = input.error;
    ok = ok && !input.error.kind && (reader.toc->runs.count || fail(error, "the table of contents lists no run"));
    if (ok)
        reader.toc->hash = source_hash(input.source);
    input_close(&input);
    buffer_free(&reader.path);
    if (ok)
        return reader.toc;
    if (error->kind == ERROR_DAMAGED)
        error->kind = ERROR_FAILED; /* Half a table of contents might lack the target, so it is never salvaged. */
    error_name_file(error, path);
    toc_free(reader.toc);
    return NULL;
}

void toc_free(Toc *toc) {
    if (!toc)
        return;
    for (Index i = 0; i < toc->runs.count; i++) {
        TocRun *run = &toc->runs.items[i];
        for (Index table = 0; table < run->tables.count; table++)
            free(run->tables.items[table]);
        free(run->tables.items);
        free(run->target_name);
    }
    free(toc->runs.items);
    free(toc);
}

bool is_toc_file(const char *path) {
    Input input;
    Error ignored;
    bool is_toc = input_open(&input, path, (ReadObserver){0}, &ignored) && xml_has_root(&input, "trace-toc");
    input_close(&input);
    return is_toc;
}

const TocRun *toc_run(const Toc *toc, int64_t number) {
    /* An xpath counts runs by position, which differs from their numbers once one is deleted. */
    return number >= 1 && number <= toc->runs.count ? &toc->runs.items[number - 1] : NULL;
}
