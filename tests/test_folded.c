#include "support.h"

TEST(frames_lose_marks_offsets_and_lines_and_counts_add_up) {
    write_file("t", "# took 5\n\n a_[j] ; b+0x1f_[k];run (app.py:12) 2\na;b+31;run (app.py:99)\t2\n 4\n"
                    ";[unknown];c_[K];operator+;f(x:1) 0\n;[unknown];c_[K];operator+;f(x:1) 1\n#x;y 1");
    run("tsdb import t && tsdb check");
    assert_rows("SELECT stack, weight FROM folded_stacks ORDER BY 1",
                "#x;y|1\n<no stack>|4\n<unresolved>;<unresolved>;c_[K];operator+;f(x:1)|1\na;b;run (app.py)|4");
    assert_rows("SELECT count(*) FROM import_notes", "0");
}

TEST(a_line_that_fits_no_rule_is_counted) {
    run("(yes 'a;b 1' | head -n 20; echo 'Wrote it.'; echo 'a;b -1') | tsdb import -");
    assert_rows("SELECT total, count, message GLOB '*line 21*' FROM metrics, import_notes", "20|2|1");
}

static const struct {
    const char *text, *message;
} refused[] = {
    {"12:00:00 cart;items 3\n", "not a capture"},
    {"got 2; sent 3\n", "not a capture"},
    {"a;b 1\nand so on\n", "not a capture"},
    {"a;b 1 2\na;c 3 4\n", "two counts"},
    {"a;b 1\na;c 2\na;d", "line 3: the file is cut off"},
    {"a;b 9223372036854775807\na;c 1\n", "line 2: the count 1 is too large"},
};

LOOP_TEST(logs_and_damage_are_refused, COUNT_OF(refused)) {
    write_file("t", refused[i].text);
    assert_fails("tsdb import t", 1, refused[i].message);
}

TEST(a_stall_log_stays_one) {
    write_file("t", "a;b Reactor stalled for 9 ms on shard 0\n");
    run("tsdb import t");
    assert_rows("SELECT format FROM layers", "stalls");
}

TEST(stacks_have_a_limit) {
    assert_fails("(yes 'f;' | head -n 10000 | tr -d '\\n'; echo 'g 1') | tsdb import -", 1,
                 "line 1: a stack is deeper than the limit of 10,000 frames");
}

TEST(an_export_reads_back_the_same) {
    run("tsdb import --name a \"$CASES/v8/node20.cpuprofile.gz\" && tsdb export a --format folded | tsdb import --name b -");
    ck_assert_str_eq(run("tsdb export a --format folded"), run("tsdb export b --format folded"));
}

TEST(a_history_of_folded_stacks_has_its_change_found) {
    run("for n in 1 2 3 4 5 6 7 8; do mkdir -p h/r$n;"
        " printf 'main;parse %d\\nmain;draw %d\\n' $((1000 + n % 3)) $((n > 4 ? 2000 + n % 2 : 1000 + n % 2)) > h/r$n/t$n; done;"
        " tsdb import --run-by-folder h");
    const char *trend = run("tsdb trend");
    assert_has(trend, "At r5");
    assert_has(trend, "1. draw");
}

TEST(fractions_keep_their_shares) {
    write_file("a", "m;many 0.4\nm;many 0.4\nm;many 4e-1\nm;one 0.6\n");
    assert_has(run("tsdb import a 2>&1"), "scaled_weights (4)");
    assert_rows("SELECT stack, weight FROM folded_stacks", "m;many|1200000\nm;one|600000");
    write_file("b", "m;many 0.0000000012\nm;one 6e-10\n");
    write_file("c", "m;many 1.0\nm;one 1\n");
    run("tsdb import b c");
    assert_rows("SELECT weight FROM folded_stacks WHERE layer <> 'a'", "1200\n600\n1\n1");
    assert_has(run("tsdb compare c a --format csv"), "symbol,many,samples,1,1.2,");
}

static const char *const strays[] = {"WARNING: some stacks were lost.", "12:00:01 samples lost: 5",
                                     "Attaching 1 probe..."};

LOOP_TEST(a_stray_line_is_counted_wherever_it_stands, COUNT_OF(strays) * 2) {
    write_file("t", format(i % 2 ? "%s\na;b 3\na;c 4\n" : "a;b 3\n%s\na;c 4\n", strays[i / 2]));
    run("tsdb import t");
    assert_rows("SELECT sum(weight) FROM folded_stacks; SELECT code, count FROM import_notes", "7\nunread_lines|1");
}
