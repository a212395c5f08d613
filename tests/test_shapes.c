/* Known shapes give what yajl alone gives. */
#include <glob.h>

#include "fuzz/shapes.h"
#include "support.h"

enum { SEEDS = 8, ROUNDS = 150 };

static const char *const events[] = {
    "{\"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"aten::mm\", \"pid\": 12, \"tid\": 12, \"ts\": 1700000000123456.789, "
    "\"dur\": 31.5, \"args\": {\"External id\": 4711, \"Input Dims\": [[64, 128], []], \"Ev Idx\": 3, \"Addr\": 140000000}}",
    "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k<1, 2>\",\"pid\":0,\"tid\":7,\"ts\":900,\"dur\":4,\"args\":{\"device\":0,"
    "\"stream\":7,\"correlation\":88,\"grid\":[1,2,3],\"bytes\":4096,\"occupancy\":0.25}}",
    "{\"ph\":\"f\",\"id\":88,\"pid\":0,\"tid\":7,\"ts\":900,\"cat\":\"ac2g\",\"name\":\"ac2g\",\"bp\":\"e\"}",
    "{\"ph\":\"s\",\"id\":\"0x1f\",\"id2\":{\"local\":5},\"bind_id\":6,\"ts\":\"12\",\"sf\":3,\"pid\":\"p1\",\"tid\":2}",
    "{\"ph\":\"C\",\"name\":\"a\\\"ts\\\":1\",\"ts\":1,\"args\":{\"ts\":2,\"in\":{\"dur\":3,\"correlation\":1234567},\"s\":\"}:4\"}}",
    "{\"ph\":\"X\",\"ts\":1,\"ts\":2,\"dur\":3,\"args\":{\"correlation\":4,\"correlation\":5},\"args\":{\"id\":123456}}",
    "{\"ph\":\"X\",\"t\\u0073\":1,\"dur\" : 2,\"name\":\"caf\xe9\",\"args\":[123456,{\"ts\":7}]}",
    "{\"ts\":5,\"name\":\"has no phase\"}",
    "{\"type\":\"sample\",\"time_ms\":12.5,\"data\":{\"pid\":4,\"ip\":\"0x7ff1\",\"none\":null,\"deep\":{\"a\":1}},\"ok\":true}",
};

LOOP_TEST(events_with_other_values_or_damage_are_read_as_by_yajl, SEEDS) {
    uint64_t seed = (uint64_t)i;
    int64_t copied = 0;
    Buffer text = {0};
    for (int round = 0; round < ROUNDS; round++, text.length = 0) {
        for (int n = 0; n < 12; n++)
            buffer_printf(&text, "%s,\n", events[random_below(&seed, 1 + round % (int)COUNT_OF(events))]);
        copied += fuzz_shapes(buffer_text(&text), seed);
    }
    buffer_free(&text);
    ck_assert_int_gt(copied, 4L * ROUNDS);
}

TEST(the_sample_captures_are_read_as_by_yajl) {
    glob_t found;
    int64_t copied = 0;
    ck_assert_int_eq(glob(format("%s/tests/cases/[ce][ht]*/*.json*", getenv("SOURCE")), 0, NULL, &found), 0);
    for (size_t n = 0; n < found.gl_pathc; n++) {
        const char *lines = run(format("grep -a '^ *{\"' '%s' | sed p", found.gl_pathv[n]));
        copied += fuzz_shapes(text_of(lines), n);
    }
    globfree(&found);
    ck_assert_int_gt(copied, 0);
}
