#include "output/stall_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/stalls/stall_facts.h"
#include "analysis/stalls/stall_graph.h"
#include "output/folded.h"
#include "output/readable.h"

enum { DEEPEST_INDENT = 30, SHORTEST_NAME = 12 };

static void add_function(Buffer *out, Text name, const StallOptions *options) {
    if (options->full_function_names)
        buffer_add(out, name);
    else
        add_without_parameters(out, name);
}

static bool print_summary(Buffer *out, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    StallSummary all;
    if (!sum_up_stalls(session, layer_id, options->minimum_ms, &all, error))
        return false;
    buffer_printf(out, "Processed %" PRId64 " stall%s lasting a total of %" PRId64 " ms.\n", all.stalls,
                  all.stalls == 1 ? "" : "s", all.total_ms);
    buffer_printf(out, "Of these, %" PRId64 " lasted %" PRId64 " ms or longer.\n", all.long_stalls,
                  options->minimum_ms);
    if (all.stalls)
        buffer_printf(out,
                      "min=%" PRId64 " avg=%.1f median=%" PRId64 " p95=%" PRId64 " p99=%" PRId64 " p999=%" PRId64
                      " max=%" PRId64 "\n",
                      all.min_ms, all.avg_ms, all.p50_ms, all.p95_ms, all.p99_ms, all.p999_ms, all.max_ms);
    if (all.suppressed)
        buffer_printf(out, "The rate limit suppressed %" PRId64 " reports, so these totals are lower bounds.\n",
                      all.suppressed);
    else if (all.is_lower_bound)
        buffer_add_string(out, "The rate limit suppressed some reports, so these totals are lower bounds.\n");
    return true;
}

static void add_indent(Buffer *out, Index level) {
    for (Index i = 0; i < level && i < DEEPEST_INDENT; i++)
        buffer_add_string(out, "| ");
}

static void print_source_line(Buffer *out, const Table *lines, Index row, Index level, const StallOptions *options) {
    Buffer name = {0}, printable = {0}, place = {0};
    size_t start = out->length;
    add_indent(out, level);
    buffer_add_string(out, table_cell(lines, row, 2).integer ? "    (inlined by) " : "    ");
    add_function(&name, table_cell(lines, row, 0).text, options);
    add_printable(&printable, buffer_text(&name));
    add_printable(&place, table_cell(lines, row, 1).text);
    size_t taken = out->length - start + display_width(buffer_text(&place));
    size_t room = options->width > taken + SHORTEST_NAME ? options->width - taken : SHORTEST_NAME;
    add_shortened(out, buffer_text(&printable), options->width ? room : SIZE_MAX);
    buffer_add(out, buffer_text(&place));
    buffer_add_byte(out, '\n');
    buffer_free(&name);
    buffer_free(&printable);
    buffer_free(&place);
}

static bool print_source_lines(Buffer *out, Session *session, int64_t layer_id, const Branch *branch,
                               const StallOptions *options, Error *error) {
    Table lines = {0};
    bool ok = find_source_lines(session, layer_id, branch->frame_id, &lines, error);
    /* Of a frame that was given before, one line is reminder enough. */
    for (Index row = 0; ok && row < table_row_count(&lines) && (!row || branch->kind == BRANCH_FRAME); row++)
        print_source_line(out, &lines, row, branch->level, options);
    table_free(&lines);
    return ok;
}

static bool print_branch(Buffer *out, Session *session, int64_t layer_id, const Branch *branch,
                         const StallOptions *options, Error *error) {
    Buffer address = {0};
    add_indent(out, branch->level);
    buffer_printf(out, "[%u#%u/%u %.0f%%] ", branch->level, branch->position, branch->siblings, branch->percent);
    if (branch->kind == BRANCH_FOLDED)
        buffer_printf(&address, "%u more branches", branch->folded);
    else
        buffer_add_string(&address, "addr=");
    bool ok = branch->kind == BRANCH_FOLDED || add_frame_location(&address, session, branch->frame_id, error);
    add_printable(out, buffer_text(&address));
    buffer_free(&address);
    buffer_printf(out, " total=%" PRId64 " count=%" PRId64 " avg=%.0f%s\n", branch->total_ms, branch->reports,
                  (double)branch->total_ms / (double)branch->reports,
                  branch->kind == BRANCH_SEEN ? " (see above)" : "");
    return ok && (branch->kind == BRANCH_FOLDED || print_source_lines(out, session, layer_id, branch, options, error));
}

static bool print_kernel_stacks(Buffer *out, Session *session, int64_t layer_id, Error *error) {
    Table stacks = {0};
    bool ok = find_kernel_stacks(session, layer_id, &stacks, error);
    for (Index row = 0; ok && row < table_row_count(&stacks); row++) {
        buffer_printf(out, "%stotal=%" PRId64 " count=%" PRId64 " ",
                      row ? "" : "\nThe heaviest kernel callstacks, innermost first.\n\n",
                      table_cell(&stacks, row, 2).integer, table_cell(&stacks, row, 1).integer);
        add_printable(out, table_cell(&stacks, row, 0).text);
        buffer_add_byte(out, '\n');
    }
    table_free(&stacks);
    return ok;
}

bool print_stall_graph(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    Branches branches = {0};
    bool ok = print_summary(&sink->text, session, layer_id, options, error) &&
              drop_short_stalls(session, options->minimum_ms, error) &&
              walk_stall_graph(session, layer_id, options->bottom_up, options->branch_threshold, &branches, error);
    if (branches.count)
        buffer_printf(&sink->text, "\n%s, heaviest first. Times are in ms.\n\n",
                      options->bottom_up ? "Bottom-up: where the stalls were caught, then their callers"
                                         : "Top-down: the outermost functions, then their callees");
    for (Index i = 0; ok && i < branches.count && sink_flush(sink); i++)
        ok = print_branch(&sink->text, session, layer_id, &branches.items[i], options, error);
    free(branches.items);
    return ok && print_kernel_stacks(&sink->text, session, layer_id, error);
}

bool print_stall_trace(Sink *sink, Session *session, int64_t layer_id, const StallOptions *options, Error *error) {
    if (!drop_short_stalls(session, options->minimum_ms, error))
        return false;
    CallTree tree = {0}; /* Overloads become one function once their parameters are gone. */
    Buffer stack = {0};
    Table stacks = {0};
    bool ok = find_marked_stacks(session, layer_id, &stacks, error);
    for (Index row = 0; ok && row < table_row_count(&stacks); row++, stack.length = 0) {
        for (Text rest = table_cell(&stacks, row, 0).text; rest.length;) {
            buffer_separate(&stack, ";");
            add_function(&stack, text_take_until(&rest, ';'), options);
        }
        call_tree_add_stack(&tree, buffer_text(&stack), cell_number(table_cell(&stacks, row, 1)));
    }
    table_free(&stacks);
    if (ok)
        print_folded(sink, &tree);
    buffer_free(&stack);
    call_tree_free(&tree);
    return ok;
}
