#include "base/protobuf.h"
#include "support.h"

/* Writes the file t from protobuf text: "2{1=7 2=-1}" is field 2 with two varints, and "6'cpu'" a string. */
// NOLINTNEXTLINE(misc-no-recursion): messages nest, and these only three deep.
static const char *encode(Buffer *out, const char *text) {
    for (char *end; *(text += strspn(text, " ")) && *text != '}';) {
        unsigned number = (unsigned)strtol(text, &end, 10);
        Buffer inner = {0};
        if (*end == '=') {
            proto_add_varint(out, number << 3);
            proto_add_varint(out, (uint64_t)strtoll(end + 1, &end, 0));
            text = end;
        } else if (*end == '{') {
            text = encode(&inner, end + 1) + 1;
            proto_move_message(out, number, &inner);
        } else {
            text = strchr(end + 1, '\'') + 1;
            proto_add_bytes(out, number, (Text){end + 1, (size_t)(text - end - 2)});
        }
        buffer_free(&inner);
    }
    return text;
}

static void write_profile(const char *path, const char *text) {
    Buffer bytes = {0};
    encode(&bytes, text);
    write_bytes(path, buffer_text(&bytes));
    buffer_free(&bytes);
}

#define STRINGS " 6'' 6'space' 6'bytes' 6'objects' 6'count' 6'f' 6'g;h' 6'/lib/c.so' 6'delay' 6'milliseconds'"
#define CODE " 3{1=9 5=7} 5{1=50 2=5} 5{1=60 3=6} 4{1=7 4{1=50} 4{1=60}} 4{1=8 2=9 3=0x1A} 4{1=9} 4{1=10 4{1=50}}"
#define SPACE "1{1=1 2=2}"
#define OBJECTS "1{1=3 2=4}"

static const struct {
    const char *fields, *sql, *expected;
} profiles[] = {
    {SPACE "2{1=7 1=8 1=9 2=5} 2{2=3}", "SELECT marked_stack, weight FROM folded_stacks ORDER BY 1",
     "<no stack>|1\n<unresolved>;c.so+0x1a;g:h;f_[i]|1"},
    {OBJECTS SPACE "2{1=7 2=2 2=9007199254740993} 2{1=7 2=-3 2=-2}",
     "SELECT metric, total, is_default, weight FROM metrics JOIN folded_stacks USING (layer)",
     "objects|-1|0|-1\nspace|9007199254740991|1|-1"},
    {"1{1=8 2=9}" SPACE "2{1=7 2=2 2=0}", "SELECT metric, unit, total, is_default FROM metrics",
     "delay|ns|2000000|1\nspace|bytes|0|0"},
    {SPACE OBJECTS "14=1 2{1=7 2=4 2=7} 2{1=7 2=4 2=7} 2{1=7 2=0 2=7}", "SELECT sum(samples) FROM thread_symbols", "2"},
    {"1{2=4} 1{2=4} 2{1=7 2=4 2=7}", "SELECT metric, unit, total FROM metrics",
     "samples|samples|4\nsamples-2|samples|7"},
    {SPACE "7=5 2{1=7 2=1 3{1=1}}", "SELECT code FROM import_notes", "labels_ignored\ndrop_frames_ignored"},
};

LOOP_TEST(profiles_are_read_by_the_rules, COUNT_OF(profiles)) {
    write_profile("t", format("%s" CODE STRINGS, profiles[i].fields));
    run("tsdb import t && tsdb check && tsdb report && tsdb report --format html");
    assert_rows(profiles[i].sql, profiles[i].expected);
}

static const struct {
    const char *fields, *message;
} damages[] = {
    {"2{1=99 2=1}", "at byte 12, a record refers to location 99, which is not defined"},
    {"2{1=7 2=1 2=1}", "at byte 12, a record has 2 values, but the profile has 1"},
    {"4{1=20 4{1=77}} 2{1=20 2=1}", "at byte 12, a location refers to function 77"},
    {"5{1=20 2=88}", "at byte 12, a function refers to string 88"},
    {"5{1=50 2=5}", "function 50 is defined twice"},
    {"2{1=7 2=9223372036854775807}", "too large"},
    {"2'\x0a'", "a record is not well formed"},
};

LOOP_TEST(damage_is_placed_and_the_rest_can_be_salvaged, COUNT_OF(damages)) {
    write_profile("t", format(SPACE "2{1=7 2=5} %s" CODE STRINGS, damages[i].fields));
    assert_fails("tsdb import t", 1, damages[i].message);
    run("test ! -e session.db && tsdb import --salvage t && tsdb check");
    assert_rows("SELECT total, code FROM metrics, import_notes", "5|damage_skipped");
}

TEST(a_profile_that_is_cut_off_keeps_its_whole_records) {
    write_profile("whole", SPACE CODE STRINGS "2{1=7 2=5} 2{1=7 2=6}");
    run("head -c $(($(wc -c < whole) - 1)) whole > t");
    assert_fails("tsdb import t", 1, "cut off inside a field");
    run("tsdb import --salvage t");
    assert_rows("SELECT total FROM metrics", "5");
}

TEST(depth_and_size_have_limits) {
    Buffer deep = {0};
    for (int n = 0; n < 10001; n++)
        buffer_add_string(&deep, "1=7 ");
    write_profile("t", format(SPACE CODE STRINGS "2{%s 2=1}", keep(&deep)));
    assert_fails("tsdb import t", 1, "limit of 10,000 frames");
    write_profile("t", SPACE CODE STRINGS);
    assert_fails("(cat t; printf '\\062\\200\\200\\200\\100') | tsdb import -", 1, "limit of 32 MiB");
}

TEST(a_large_profile_whose_strings_come_last_is_read_from_a_pipe) {
    write_profile("start", SPACE);
    write_profile("records", "2{1=7 2=3}");
    write_profile("end", CODE STRINGS);
    run("for n in $(seq 17); do cat records records > more; mv more records; done; cat start records end | tsdb import -");
    assert_rows("SELECT total, samples FROM metrics JOIN thread_summary USING (layer)", "393216|131072");
}

TEST(heap_profiles_report_and_compare_in_bytes) {
    for (int n = 0; n < 6; n++) {
        write_profile(format("p%d", n), format(OBJECTS SPACE "2{1=10 2=5 2=%d} 2{1=8 2=5 2=1000000}" CODE STRINGS,
                                               (n < 3 ? 1000000 : 3000000) + n));
        run(format("tsdb import --run %s p%d", n < 3 ? "old" : "new", n));
    }
    assert_has(run("tsdb report p0"), "The metric is space: 2 MB in all. Samples count objects.");
    assert_has(run("tsdb report p0 --metric objects"), "metric is objects: 10 in all");
    assert_fails("tsdb report p0 --metric cpu", 1, "it has objects, space");
    const char *comparison = run("tsdb compare old new");
    assert_has(comparison, "new is larger than old: total space went from 2.000 MB to 4.000 MB");
    assert_has(comparison, "1. f (function): 1.000 MB to 3.000 MB");
    assert_lacks(comparison, "samples");
    assert_has(run("tsdb export p0 --format folded --metric space"), "f 1000000\n");
    assert_has(run("tsdb compare old new --format html"), "\"unit\":\"bytes\",\"nodes\"");
}

static const char *const exported[] = {"$CASES/pprof/go-heap.pb.gz",       "$CASES/perf/three-events.txt.gz",
                                       "$CASES/perf/dwarf-srcline.txt.gz", "$CASES/v8/node20.cpuprofile.gz",
                                       "$SAMPLES/simulated-stalls.log.gz", "$SAMPLES/simulated-etw.jsonl.gz"};

LOOP_TEST(an_export_reads_back_with_the_same_weights, COUNT_OF(exported)) {
    run(format("tsdb import --name a \"%s\" && tsdb export a --format pprof | tsdb import --name b -", exported[i]));
    const char *sql =
        "SELECT metric, replace(s.unit, 'samples', 'count'), is_default, symbol, self, s.total FROM symbol_summary s JOIN metrics USING (layer, metric)"
        " WHERE layer = %Q AND s.total ORDER BY 1, 4";
    ck_assert(*rows(format(sql, "a")));
    assert_rows(format(sql, "b"), rows(format(sql, "a")));
}

TEST(gpu_time_is_exported_under_its_ops) {
    import_events(OP("outer", 0, 20) OP("mm", 1, 10) CALL(2, 1) KERNEL("gemm", 5, 7, 1));
    run("tsdb export t --format pprof -o t.pb.gz && tsdb import --name back t.pb.gz");
    ck_assert_str_eq(run("tsdb export back --format folded --metric gpu"), "outer;mm;gemm 7000\n");
}

TEST(an_export_can_be_narrowed) {
    write_file("t",
               "a 1/1 1.000000: 5 e: 40 f (/a)\na 1/2 2.000000: 7 e: 40 g (/a)\na 1/1 3.000000: 9 other: 40 h (/a)\n");
    run("tsdb import t && tsdb export t --format pprof --from 0.5s | tsdb import --name late -");
    run("tsdb export t --format pprof --tid 1 | tsdb import --name one -");
    assert_rows("SELECT layer, metric, total FROM metrics WHERE layer <> 't' ORDER BY 1, 2",
                "late|e|7\none|e|5\none|other|9");
    assert_fails("tsdb export t --format pprof --tid 3 -o none", 1, "t has no thread 3");
}

static const struct {
    const char *spelling, *metric;
} units[] = {{"ms", "ns|3000000"},     {"nanosecond", "ns|3"},      {"Seconds", "ns|3000000000"},
             {"\xce\xbcs", "ns|3000"}, {"kilobytes", "bytes|3072"}, {"MB", "bytes|3145728"},
             {"objects", "count|3"}};

LOOP_TEST(units_are_spelt_as_pprof_allows, COUNT_OF(units)) {
    write_profile("p", format("1{1=1 2=2} 2{2=3} 6'' 6'cost' 6'%s'", units[i].spelling));
    run("tsdb import --format pprof p");
    assert_rows("SELECT unit, total FROM metrics", units[i].metric);
}

TEST(an_unresolved_name_does_not_depend_on_where_its_binary_was_loaded) {
    write_profile("a", SPACE " 2{1=1 2=5} 3{1=1 2=0x5000 3=0x9000 4=0x1000 5=7} 4{1=1 2=1 3=0x519c}" STRINGS);
    write_profile("b", SPACE " 2{1=1 2=5} 3{1=1 2=0x7000 3=0xb000 4=0x1000 5=7} 4{1=1 2=1 3=0x719c}" STRINGS);
    run("tsdb import a b");
    assert_rows("SELECT symbol FROM symbol_summary; SELECT DISTINCT reader_rules FROM layers",
                "c.so+0x119c\nc.so+0x119c\noffsets");
}

LOOP_TEST(the_shares_of_a_difference_are_those_of_pprof, 2) {
    write_profile("p", format(SPACE " 2{1=10 2=1000} 2{1=8 2=-990 %s}" CODE STRINGS " 6'pprof::base' 6'true'",
                              i ? "3{1=10 2=11}" : ""));
    const char *report = run(
        "tsdb import p && tsdb report --section leaf_functions --format csv && tsdb query --format csv 'SELECT percent FROM hot_path'");
    assert_has(report, i ? "f,bytes,1000,1000,101.01" : "f,bytes,1000,1000,50.25");
    assert_has(report, i ? "percent\n101.01" : "percent\n50.25");
}

TEST(folded_stacks_are_weighed_by_the_default_metric) {
    run("tsdb import --name heap \"$CASES/pprof/go-heap.pb.gz\"");
    const char *sum = "tsdb export heap --format folded %s | awk '{ all += $NF } END { printf \"%%d\", all }'";
    ck_assert_str_eq(run(format(sum, "")),
                     rows("SELECT total FROM metrics WHERE metric = 'inuse_space' AND is_default"));
    ck_assert_str_eq(run(format(sum, "--metric inuse_objects")), rows("SELECT sum(weight) FROM folded_stacks"));
}

TEST(a_report_for_people_uses_a_metric_where_it_is_there) {
    run("tsdb import \"$CASES/pprof/go-heap.pb.gz\" \"$CASES/pprof/go-cpu.pb.gz\"");
    const char *report = run("tsdb report --metric alloc_space | tr '\\n' ' '");
    assert_has(report, "of all alloc_space");
    assert_has(report, run("tsdb report go-cpu | sed -n 2p | tr -d '\\n'"));
    assert_fails("tsdb report --metric nothing --format html", 1, "has no metric nothing");
    assert_fails("tsdb report --metric alloc_space --format json", 1, "go-cpu has no metric alloc_space");
}
