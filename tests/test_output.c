/* Text from a capture stays text, and output arrives whole or not at all. */
#include "output/readable.h"
#include "support.h"

#define NAMES "tsdb query 'SELECT name FROM intervals ORDER BY start_ns' --format "

static void import_hostile_names(void) {
    import_events(OP("=1+1", 1, 1) OP("a,\\'b\\'\\nc", 3, 1) OP("\\u001b[2J\\u202e", 5, 1)
                      OP("</script><img src=x>|*b*", 7, 1));
}

TEST(csv_is_quoted_and_holds_no_formula) {
    import_hostile_names();
    ck_assert_str_eq(run(NAMES "csv"),
                     "name\n'=1+1\n\"a,\"\"b\"\"\nc\"\n\xef\xbf\xbd[2J\xef\xbf\xbd\n</script><img src=x>|*b*\n");
    ck_assert_str_eq(run("tsdb query --format csv \"SELECT -1 a, NULL b, '' c, 0.1 d\""), "a,b,c,d\n-1,,\"\",0.1\n");
}

TEST(json_keeps_every_character) {
    import_hostile_names();
    assert_has(run(NAMES "json"), "{\"name\":\"a,\\\"b\\\"\\nc\"},\n{\"name\":\"\\u001b[2J");
    ck_assert_str_eq(run("tsdb query --format json 'SELECT 1 WHERE 0'"), "[]\n");
}

TEST(terminals_markdown_and_html_get_nothing_to_act_on) {
    import_hostile_names();
    assert_lacks(run(NAMES "table; tsdb report; tsdb export t --format folded"), "\033");
    assert_has(run(NAMES "markdown"), "| &lt;/script&gt;&lt;img src=x&gt;\\|\\*b\\* |\n");
    assert_lacks(run("tsdb report --format html; tsdb compare t t --format html"), "<img");
}

TEST(long_names_are_shortened_only_for_people) {
    import_events(format(KERNEL("%05000d_end", 1, 1, 1), 7));
    ck_assert_str_eq(run("COLUMNS=100 tsdb report | awk 'length > 100'"), "");
    assert_has(run("tsdb report --format csv"), "07_end");
    assert_has(run("tsdb report --format json"), "07_end");
}

TEST(a_json_report_is_an_object_of_arrays) {
    import_samples();
    write_file(
        "report.sql",
        format(
            "SELECT group_concat(DISTINCT type), count(*) > 20, (SELECT json_extract(j, '$.gpu[0].layer')) FROM (SELECT '%q' j), json_each(j)",
            run("tsdb report --format json")));
    ck_assert_str_eq(rows(read_file("report.sql")), "array|1|simulated-cuda");
}

TEST(a_long_result_streams_in_batches) {
    import_events(OP("a", 1, 1));
    const char *count =
        "tsdb query 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 4000) SELECT i FROM n' --format";
    ck_assert_str_eq(run(format("%s json | grep -c '},$'", count)), "3999\n");
    ck_assert_str_eq(run(format("%s table | grep -c .", count)), "4002\n");
}

TEST(output_never_overwrites_a_session) {
    import_events(OP("a", 1, 1));
    assert_fails("tsdb layers -o ./session.db", 1, "never overwrites");
    assert_fails("ln -s session.db link && tsdb export t --format chrome -o link", 1, "never overwrites");
    run("tsdb check");
}

TEST(an_extension_without_a_format_gets_a_hint) {
    import_events(OP("a", 1, 1));
    assert_has(run("tsdb report -o x.html 2>&1"), "add --format html");
    assert_has(run("tsdb layers -o x.CSV 2>&1"), "add --format csv");
    ck_assert_str_eq(run("tsdb report -o x.html --format table 2>&1; tsdb layers -o x.html 2>&1"), "");
}

TEST(a_failed_write_leaves_no_partial_file) {
    run("tsdb import --name t \"$SAMPLES/simulated-cuda.json.gz\" && mkdir out && echo old > out/kept");
    assert_fails("ulimit -f 20; tsdb export t --format chrome -o out/new", 1, "cannot write out/new");
    assert_fails("tsdb query 'SELECT nope' -o out/kept", 1, "nope");
    assert_fails("tsdb layers -o missing/file", 1, "cannot write");
    ck_assert_str_eq(run("ls -A out; cat out/kept"), "kept\nold\n");
}

TEST(a_closed_pipe_ends_quietly) {
    import_events(OP("a", 1, 1));
    Outcome outcome = shell(
        "tsdb query 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n' | head -n 1");
    ck_assert_str_eq(outcome.err, "");
    assert_has(outcome.out, "i");
}

TEST(durations_and_quantities_are_readable) {
    Buffer out = {0};
    const double durations[] = {0, 999, 197600, 999990, -1500000, 3.6e12};
    for (size_t n = 0; n < COUNT_OF(durations); n++, buffer_add_byte(&out, '|'))
        add_duration(&out, durations[n]);
    add_quantity(&out, -1234567);
    ck_assert_str_eq(keep(&out), "0|999 ns|197.6 us|1.000 ms|-1.500 ms|3600 s|-1,234,567");
}

TEST(parameter_lists_go_and_the_rest_of_a_name_stays) {
    Buffer out = {0};
    add_without_parameters(
        &out, TEXT("(anonymous namespace)::f<int>(void (*)(int))::{lambda(int)#1}::operator()(int) const"));
    ck_assert_str_eq(keep(&out), "(anonymous namespace)::f<int>::{lambda#1}::operator()");
    add_without_parameters(&out, TEXT("std::function<void ()>::operator()() const, a::operator<(b), a::operator->()"));
    assert_has(keep(&out), "std::function<void ()>::operator(), a::operator<, a::operator->");
}
