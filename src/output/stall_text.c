#include "output/stall_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/stall_graph.h"
#include "output/folded.h"
#include "output/readable.h"
#include "session/query.h"

enum { DEEPEST_INDENT = 30, SHORTEST_NAME = 12 };

static void add_function(Buffer *out, Text name, const StallOptions *options) {
    if (options->full_function_names)
        buffer_add(out, name);
    else
        add_without_parameters(out, name);
}

static bool drop_short_stalls(Session *session, const StallOptions *options, Error *error) {
    return session_execute(session,
                           "DELETE FROM stall_reports WHERE stall_id IN (SELECT id FROM stalls WHERE duration_ms < ?1)",
                           CELLS(cell_integer(options->minimum_ms)), error);
}

static bool print_summary(Buffer *out, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    return session_text(
        session,
        "SELECT printf('Processed %d stall%s lasting a total of %d ms.\nOf these, %d lasted %d ms or longer.\n', stalls, iif(stalls = 1, '', 's'), total_ms,"
        "   (SELECT count(*) FROM stalls WHERE layer_id = ?1 AND duration_ms >= ?2), ?2)"
        " || iif(stalls, printf('min=%d avg=%.1f median=%d p95=%d p99=%d p999=%d max=%d\n', min_ms, avg_ms, p50_ms, p95_ms, p99_ms, p999_ms, max_ms), '')"
        " || iif(is_lower_bound, printf('The rate limit suppressed %s reports, so these totals are lower bounds.\n', iif(suppressed, suppressed, 'some')), '')"
        " FROM stall_summary WHERE layer_id = ?1",
        CELLS(cell_integer(layer_id), cell_integer(options->minimum_ms)), out, error);
}

static void add_indent(Buffer *out, Index level) {
    for (Index i = 0; i < level && i < DEEPEST_INDENT; i++)
        buffer_add_string(out, "| ");
}

/* The row is a function, its file and line, and whether it is an inlined caller. */
static void print_source_line(Buffer *out, Query *row, Index level, const StallOptions *options) {
    Buffer name = {0}, printable = {0}, place = {0};
    size_t start = out->length;
    add_indent(out, level);
    buffer_add_string(out, query_integer(row, 2) ? "    (inlined by) " : "    ");
    add_function(&name, query_text(row, 0), options);
    add_printable(&printable, buffer_text(&name));
    add_printable(&place, query_text(row, 1));
    size_t taken = out->length - start + display_width(buffer_text(&place));
    size_t room = options->width > taken + SHORTEST_NAME ? options->width - taken : SHORTEST_NAME;
    add_shortened(out, buffer_text(&printable), options->width ? room : SIZE_MAX);
    buffer_add(out, buffer_text(&place));
    buffer_add_byte(out, '\n');
    buffer_free(&name);
    buffer_free(&printable);
    buffer_free(&place);
}

static bool print_source_lines(Buffer *out, Session *session, Cells frame, const Branch *branch,
                               const StallOptions *options, Error *error) {
    Query lines = query_start(
        session,
        "SELECT symbol, coalesce(' at ' || file || coalesce(':' || line, ''), ''), depth FROM ("
        " SELECT symbol, file, line, 0 AS depth FROM frames WHERE id = ?1 AND symbol IS NOT NULL UNION ALL"
        " SELECT symbol, file, line, depth FROM inlined_callers WHERE layer_id = ?2 AND frame_id = ?1) ORDER BY depth",
        frame);
    /* Of a frame that was given before, one line is reminder enough. */
    for (bool first = true; (first || branch->kind == BRANCH_FRAME) && query_next(&lines); first = false)
        print_source_line(out, &lines, branch->level, options);
    return query_finish(&lines, error);
}

static bool print_branch(Buffer *out, Session *session, int64_t layer_id, const Branch *branch,
                         const StallOptions *options, Error *error) {
    Cells frame = CELLS(cell_integer(branch->frame_id), cell_integer(layer_id));
    Buffer address = {0};
    add_indent(out, branch->level);
    buffer_printf(out, "[%u#%u/%u %.0f%%] ", branch->level, branch->position, branch->siblings, branch->percent);
    bool ok =
        branch->kind == BRANCH_FOLDED ||
        session_text(session, "SELECT 'addr=' || coalesce((SELECT location FROM frames WHERE id = ?1), '<no stack>')",
                     frame, &address, error);
    if (branch->kind == BRANCH_FOLDED)
        buffer_printf(&address, "%u more branches", branch->folded);
    add_printable(out, buffer_text(&address));
    buffer_free(&address);
    buffer_printf(out, " total=%" PRId64 " count=%" PRId64 " avg=%.0f%s\n", branch->total_ms, branch->reports,
                  (double)branch->total_ms / (double)branch->reports,
                  branch->kind == BRANCH_SEEN ? " (see above)" : "");
    return ok && (branch->kind == BRANCH_FOLDED || print_source_lines(out, session, frame, branch, options, error));
}

bool print_stall_graph(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    Branches branches = {0};
    bool ok = print_summary(&sink->text, session, layer_id, options, error) &&
              drop_short_stalls(session, options, error) &&
              walk_stall_graph(session, layer_id, options->bottom_up, options->branch_threshold, &branches, error);
    if (branches.count)
        buffer_printf(&sink->text, "\n%s, heaviest first. Times are in ms.\n\n",
                      options->bottom_up ? "Bottom-up: where the stalls were caught, then their callers"
                                         : "Top-down: the outermost functions, then their callees");
    for (Index i = 0; ok && i < branches.count && sink_flush(sink); i++)
        ok = print_branch(&sink->text, session, layer_id, &branches.items[i], options, error);
    free(branches.items);
    return ok;
}

bool print_stall_trace(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    if (!drop_short_stalls(session, options, error))
        return false;
    CallTree tree = {0}; /* Overloads become one function once their parameters are gone. */
    Buffer stack = {0};
    Query stacks = query_start(session, "SELECT marked_stack, weight FROM folded_stacks WHERE layer_id = ?1",
                               CELLS(cell_integer(layer_id)));
    for (; query_next(&stacks); stack.length = 0) {
        for (Text rest = query_text(&stacks, 0); rest.length;) {
            buffer_separate(&stack, ";");
            add_function(&stack, text_take_until(&rest, ';'), options);
        }
        call_tree_add_stack(&tree, buffer_text(&stack), BASE, query_real(&stacks, 1));
    }
    bool ok = query_finish(&stacks, error);
    if (ok)
        print_folded(sink, &tree);
    buffer_free(&stack);
    call_tree_free(&tree);
    return ok;
}
