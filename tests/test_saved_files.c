/* A file as people really save it gives the same result as a clean one. */
#include "base/source.h"
#include "support.h"

static const char *const captures[] = {
    "chrome/other-spellings.json", "xctrace/sentinels.xml", "metal/overlap.log", "etw/window.jsonl", "etw/xperf.csv",
    "stalls/one-long-stall.log"};

/* Each turns standard input into a file that is named by $f. */
static const char *const ways[] = {
    "awk '{ printf \"%s\\r\\n\", $0 }'",
    "tr '\\n' '\\r'",
    "printf '\\357\\273\\277'; cat",
    "printf '\\377\\376'; awk '{ printf \"%s\\r\\n\", $0 }' | iconv -f UTF-8 -t UTF-16LE",
    "printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE",
    "echo; awk '{ print $0 \" \\n\" }'",
    "printf %s \"$(cat)\"",
    "gzip",
    "zstd -q",
    "cat > whole; sed 2q whole | gzip; sed 1,2d whole | gzip",
};

LOOP_TEST(every_way_of_saving_reads_the_same, COUNT_OF(captures)) {
    const char *answers =
        "tsdb query --format csv 'SELECT * FROM costs; SELECT * FROM thread_summary; SELECT * FROM headlines; SELECT code, count FROM import_notes'";
    const char *clean = run(format("tsdb import --name t \"$CASES/%s\" >/dev/null && %s", captures[i], answers));
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        run(format("(%s) < \"$CASES/%s\" > './-d\xc3\xa9j\xc3\xa0 vu $(x).txt'", ways[way], captures[i]));
        const char *saved =
            run(format("rm session.db; LC_ALL=de_DE.UTF-8 tsdb import --name t -- -d* >/dev/null && %s", answers));
        ck_assert_msg(strcmp(clean, saved) == 0, "%s changes %s to:\n%.1500s", ways[way], captures[i], saved);
    }
}

LOOP_TEST(a_log_reads_the_same_with_colours_or_no_break_spaces, 2) {
    const char *log = i ? "$CASES/metal/overlap.log" : "$CASES/stalls/one-long-stall.log";
    run(format("tsdb import --name clean \"%s\"", log));
    run(format(
        "sed -e 's/^/\033[1;33m/' -e 's/$/\033[0m/' -e 's/ for / for\xc2\xa0/' -e 's/ valid/\xc2\xa0valid/' \"%s\" | tsdb import --name saved -",
        log));
    assert_rows("SELECT count(*) > 0, total(delta <> 0 OR base_count <> new_count) FROM layer_diff", "1|0.0");
}

static const char *const profiles[] = {"perf/dwarf-srcline.txt.gz", "folded/bpftrace.folded",
                                       "v8/node20.cpuprofile.gz"};

LOOP_TEST(every_way_of_saving_a_profile_reads_the_same, COUNT_OF(profiles)) {
    const char *answers =
        "tsdb import --db $$.db --name t t >/dev/null && tsdb query --db $$.db 'SELECT * FROM symbol_summary'";
    const char *clean = run(format("gzip -dcf \"$CASES/%s\" | tee clean > t && %s", profiles[i], answers));
    for (size_t way = 0; way < COUNT_OF(ways); way++)
        if (i > 0 || !strstr(ways[way], "echo;")) /* A blank line ends a sample of perf. */
            ck_assert_msg(strcmp(clean, run(format("(%s) < clean > t && %s", ways[way], answers))) == 0,
                          "%s changes %s", ways[way], profiles[i]);
}

TEST(a_dump_from_a_spreadsheet_is_read_or_refused_but_never_misread) {
    run("sed 's/$/,,,/' \"$CASES/etw/xperf.csv\" | tsdb import -");
    assert_rows("SELECT stack FROM folded_stacks WHERE weight = 1", "emu.exe!main;emu.exe!Base<Vector,0>::f");
    assert_fails("tr , ';' < \"$CASES/etw/xperf.csv\" | tsdb import -", 1, "not separated by commas");
}

TEST(odd_paths_are_only_paths) {
    write_json("caf\xc3\xa9 'x'.json", "[" OP("na\xc3\xafve", 1, 1));
    run("tsdb import --db 'file:a?mode=memory' caf* && tsdb import --db :memory: caf* && test -s :memory: && mv file:* session.db");
    assert_rows("SELECT layer, name FROM interval_details", "caf\xc3\xa9 'x'|na\xc3\xafve");
    assert_has(run("tsdb report \"caf\xc3\xa9 'x'\""), "na\xc3\xafve");
}

/* Decodes a file whose second member starts `shift` bytes before the end of the first block that is read. */
static const char *decode_shifted(Text member, size_t shift) {
    Buffer file = {0}, out = {0};
    Error error = {0};
    buffer_add(&file, member);
    while (file.length < 4 + (64 << 10) - shift)
        buffer_add_byte(&file, 0);
    buffer_add(&file, member);
    write_bytes("two.gz", buffer_text(&file));
    Source *source = source_open("two.gz", (ReadObserver){0}, &error);
    for (size_t before = 1; out.length != before;) {
        before = out.length;
        ck_assert_msg(source_read(source, &out, 1 + shift % 7, &error), "%zu: %s", shift, error.message);
    }
    source_close(source);
    buffer_free(&file);
    return keep(&out);
}

TEST(a_gzip_member_may_be_split_anywhere_between_reads) {
    /* With an extra field as bgzip writes, a name and a comment. */
    run("{ printf '\\37\\213\\10\\34\\0\\0\\0\\0\\0\\3\\6\\0BC\\2\\0xxname.json\\0a comment\\0';"
        " printf 'one one one one two' | gzip | tail -c +11; } > member.gz && gzip -t member.gz");
    Text member = {read_file("member.gz"), (size_t)strtol(run("wc -c < member.gz"), NULL, 10)};
    for (size_t shift = 0; shift <= member.length; shift++)
        ck_assert_str_eq(decode_shifted(member, shift), "one one one one twoone one one one two");
}
