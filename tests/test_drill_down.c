/* Callers, callees and lines, and stacks that are very deep or have very long names. */
#include "support.h"

#define SAMPLE(period) "app 7/7 1.000001: " #period " cpu-clock: \n"
#define AT(address, function, line) "\t" #address " " function "+0x1 (/app)\n  a.c:" #line "\n"
#define INLINED(address, function, line) "\t" #address " " function "+0x1\n  a.c:" #line " (inlined)\n"

static void import_profiles(void) {
    const char *shared = SAMPLE(10) INLINED(10, "hash", 3) AT(10, "find", 8) AT(20, "main", 20) SAMPLE(100)
        AT(30, "hash", 4) AT(40, "walk", 12) AT(41, "walk", 13) AT(41, "walk", 13) AT(21, "main", 21);
    write_file("one", shared);
    write_file("two", format("%s%s", shared, SAMPLE(400) INLINED(10, "hash", 3) AT(10, "find", 8) AT(20, "main", 20)));
    run("tsdb import --run r one two");
}

TEST(edges_and_lines_count_inlined_functions_and_each_stack_once) {
    import_profiles();
    const char *edges = "find|hash|10\nmain|find|10\nmain|walk|100\nwalk|hash|100\nwalk|walk|100";
    assert_rows("SELECT caller, callee, total FROM call_edges WHERE layer = 'one' ORDER BY 1, 2", edges);
    assert_rows(
        "SELECT caller, callee, sum(weight) FROM (SELECT DISTINCT a.name AS caller, b.name AS callee, a.stack_id, w.weight"
        " FROM stack_frames a JOIN stack_frames b ON b.stack_id = a.stack_id AND a.position = b.position + 1"
        " JOIN sample_weights w ON w.stack_id = a.stack_id WHERE a.layer = 'one') GROUP BY 1, 2",
        edges);
    assert_rows("SELECT symbol, file, line, self FROM line_summary WHERE layer = 'one' ORDER BY line",
                "hash|a.c|3|10\nhash|a.c|4|100");
}

TEST(a_report_drills_down_into_a_layer_or_a_run) {
    import_profiles();
    ck_assert_str_eq(run("tsdb report one --callers 'h*' --format csv | cut -d, -f3,4,6"),
                     "caller,callee,total\nwalk,hash,100\nfind,hash,10\n");
    ck_assert_str_eq(run("tsdb report r --callees main --format csv | cut -d, -f2,4,6"),
                     "layer,callee,total\nr,find,210\nr,walk,100\n");
    assert_has(run("tsdb report r --lines hash"), "hash    a.c      3  210 ns    67.7%");
    assert_lacks(run("tsdb report r --lines hash"), "Hot path");
    assert_fails("tsdb report r --callers hsh", 1, "no function matches hsh; the nearest: hash");
}

TEST(a_comparison_drills_down) {
    import_profiles();
    ck_assert_str_eq(pick("compare one two --callers hash --callees main --lines hash", "kind name delta",
                          "kind IN ('caller', 'callee', 'line') AND delta"),
                     "caller|find > hash|400\ncallee|main > find|400\nline|hash a.c:3|400");
    assert_has(run("tsdb compare one two --callers hash"), "walk > hash");
    assert_fails("tsdb compare one two --lines hsh", 1, "no function matches hsh");
}

TEST(a_drill_down_names_the_metric_that_one_side_lacks) {
    import_profiles();
    run("tsdb import \"$CASES/etw/xperf.csv\"");
    const char *kinds[] = {"caller", "callee", "line"};
    for (size_t n = 0; n < COUNT_OF(kinds); n++)
        assert_fails(format("tsdb compare one xperf --kind %s --%ss '*'", kinds[n], kinds[n]), 1,
                     "xperf has no metric cpu-clock");
}

TEST(a_run_has_a_hot_path_and_can_be_exported) {
    import_profiles();
    const char *report = run("tsdb report r");
    assert_has(report, "0  main    310 ns   100.0%\n    1  find    210 ns    67.7%\n    2  hash    210 ns    67.7%");
    assert_lacks(report, "samples");
    const char *stacks = "main;find;hash 420\nmain;walk;walk;walk;hash 200\n";
    ck_assert_str_eq(run("tsdb export r --format folded --metric cpu-clock | sort"), stacks);
    run("tsdb export r --format pprof -o r.pb.gz && tsdb import --name back r.pb.gz");
    ck_assert_str_eq(run("tsdb export back --format folded --metric cpu-clock | sort"), stacks);
    assert_fails("tsdb export r --format folded -o two", 1, "never overwrites an input");
    assert_fails("tsdb export r --format chrome", 1, "the run r has 2");
}

/* As text, its one stack would take 500 MB. */
TEST(a_long_name_is_stored_once_however_often_it_recurs) {
    Buffer profile = {0};
    buffer_add(&profile, TEXT("\x0a\x04\x08\x01\x10\x02\x12\x8e\x27\x0a\x88\x27"));
    buffer_add_repeated(&profile, 1, 5000);
    buffer_add(
        &profile,
        TEXT("\x12\x01\x05\x22\x06\x08\x01\x22\x02\x08\x01\x2a\x04\x08\x01\x10\x03\x32\x00\x32\x07samples\x32\x05"
             "count\x32\xa0\x8d\x06"));
    buffer_add_repeated(&profile, 'x', 100000);
    write_bytes("deep", buffer_text(&profile));
    buffer_free(&profile);
    run("tsdb import deep && tsdb report && tsdb compare deep deep --callers '*' && tsdb report --format html -o page.html");
    assert_rows("SELECT length(caller), total FROM call_edges", "100000|5");
    assert_rows("SELECT page_count * page_size < 2000000 FROM pragma_page_count, pragma_page_size", "1");
}

static const char *const long_names[][2] = {
    {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >::_M_append(char const*, unsigned long)",
     "...::_M_append"},
    {"github.com/example/a-long-repository-name/internal/storage/segments/index.(*Writer).Flush", "....Flush"},
    {"a/very/long/folder/of/the/users/own/project/with/many/levels/below/it/model.py(12): attend", "...: attend"},
};

LOOP_TEST(a_name_that_is_cut_keeps_its_last_part, COUNT_OF(long_names)) {
    write_file("t", format("%s 5\n", long_names[i][0]));
    assert_has(run("tsdb import --format folded t && COLUMNS=80 tsdb report --section leaf_functions"),
               long_names[i][1]);
}

TEST(a_function_with_no_callers_is_said_to_have_none) {
    write_file("a.folded", "main;work 3\n");
    assert_has(run("tsdb import a.folded && tsdb report --callers main"), "Nothing calls that function");
    assert_lacks(run("tsdb report --callers work"), "Nothing calls");
}
