/* Fragments, the wrapper around views, and the rules that the SQL and C sources keep. */
#include "session/sql/sql_source.h"
#include "support.h"

static const char *expanded(const char *source) {
    Buffer out = {0};
    add_expanded(&out, text_of(source));
    return keep(&out);
}

TEST(strings_and_comments_are_left_alone) {
    const char *source = "SELECT '{}', 'it''s {sum(x)}', \"{a}\" -- {sum(y)} isn't\n";
    ck_assert_str_eq(expanded(source), source);
}

TEST(arguments_may_hold_strings_and_other_fragments) {
    assert_has(expanded("{median(iif(a = ';}', {leaf_name(b)}, 0))}"), "avg(iif(a = ';}', coalesce((");
    assert_has(expanded("{median(iif(a = ';}', {leaf_name(b)}, 0))}"), "stack.id = b)");
}

TEST(a_sum_is_exact_and_never_overflows) {
    const char *sum = "SELECT {sum(value)} FROM json_each('[%s]')";
    ck_assert_str_eq(rows_of(":memory:", expanded(format(sum, ""))), "0");
    ck_assert_str_eq(rows_of(":memory:", expanded(format(sum, "9007199254740993, -2, 4"))), "9007199254740995");
    ck_assert_str_eq(rows_of(":memory:", expanded(format(sum, "9000000000000000000, 9000000000000000000"))), "1.8e+19");
}

TEST(the_wrapper_keeps_every_digit_of_a_real) {
    import_events(KERNEL("k", 1, 1, 1) KERNEL("k", 2, 1, 2) KERNEL("k", 3, 8, 3) KERNEL("gemm", 11, 3, 4));
    assert_rows("SELECT percent = 100.0 * 10 / 13, typeof(gpu_ns) FROM kernel_class_summary WHERE class = 'other'",
                "1|integer");
    assert_rows("SELECT typeof(percent) FROM attribution_summary", "real");
}

/* Packing rows as JSON is slow, and hides them from filters on any column but the layer. */
TEST(only_views_that_group_or_keep_their_rows_are_wrapped) {
    import_events(OP("a", 1, 1));
    assert_rows("SELECT name FROM sqlite_master WHERE instr(sql, 'WITH _rows') AND NOT instr(sql, 'kept_rows')"
                " AND NOT instr(sql, 'GROUP BY') AND NOT instr(sql, ') OVER ') ORDER BY name",
                "_layer_peaks\nstage_summary"); /* Their one group is the whole layer. */
}

TEST(the_schema_reads_in_a_wide_terminal) {
    import_events(OP("a", 1, 1));
    write_file("schema", rows("SELECT sql FROM sqlite_master"));
    ck_assert_str_eq(run("awk 'length > 160' schema"), "");
}

static const struct {
    const char *pattern, *places;
} forbidden[] = {
    {"[{][0-9]|column[0-9]|(ORDER|GROUP) BY [0-9]", "schema"},
    {"[ (]:[a-z]|[?][1-79]", "schema/fragments"}, /* Parameters are passed in. Only {same_option} has its own, ?8. */
    {"format *(=|<>|IN) *[(']|CASE ([a-z]+[.])?format|'Spans'|tid IS 0", "schema src/analysis src/output src/derive"},
    {"\"(chrome|xctrace|metal|etw)\"", "src/analysis src/output src/derive src/session"},
    {"SELECT .*\"|query_start|session_(text|integer|table|run)", "src/cli src/output"},
};

/* Help texts give examples of SQL. */
LOOP_TEST(columns_have_names_formats_do_not_and_sql_stays_below_the_output, COUNT_OF(forbidden)) {
    write_file("pattern", forbidden[i].pattern);
    Outcome found =
        shell(format("(cd \"$SOURCE\" && grep -rEf - %s) < pattern | grep -v 'tsdb query'", forbidden[i].places));
    ck_assert_str_eq(found.out, "");
    ck_assert_str_eq(found.err, "");
}
