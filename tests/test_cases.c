/* The awkward inputs of tests/cases, each against the answer in its folder's expected.json. */
#include "import/format.h"
#include "support.h"

static const char *const format_names[] = {FORMATS(AS_NAME)};

/* Rows as sorted text, with numbers other than integers rounded. */
static const char *canonical(const char *json_rows) {
    return format(
        "SELECT (SELECT group_concat(iif(type = 'real', iif(atom = round(atom), CAST(atom AS INTEGER), printf('%%.6g', atom)), quote(atom)))"
        " FROM json_each(row.value)) FROM json_each(%Q) row ORDER BY 1",
        json_rows);
}

static const char *ask(const char *json, const char *select) {
    return rows_of(":memory:", format("WITH it(doc) AS (SELECT %Q) SELECT %s FROM it", json, select));
}

static void check_rows(const char *capture, const char *check) {
    write_file("check.sql", ask(check, "json_extract(doc, '$.sql')"));
    const char *got = rows_of(":memory:", canonical(run("tsdb query --format json < check.sql")));
    const char *want = rows_of(":memory:", canonical(ask(check, "json_extract(doc, '$.rows')")));
    ck_assert_msg(strcmp(got, want) == 0, "%s: %s gave\n%.1000s\nnot\n%.1000s", capture, read_file("check.sql"), got,
                  want);
}

static void check_case(const char *folder, const char *test) {
    const char *capture = ask(test, "json_extract(doc, '$.capture')"),
               *refusal = ask(test, "json_extract(doc, '$.refused')");
    const char *flags = ask(test, "(SELECT group_concat(value, ' ') FROM json_each(doc, '$.import_args'))");
    Outcome import =
        shell(format("rm -f session.db; here=$PWD; cd \"$CASES/%s\" && tsdb import --db \"$here/session.db\" %s %s",
                     folder, flags, capture));
    ck_assert_msg(import.status == (*refusal != 0), "%s: exit %d: %s", capture, import.status, import.err);
    if (*refusal) {
        ck_assert_msg(
            text_contains_ignoring_case(text_from(text_of(import.err), strlen("tsdb: ") + strlen(capture)), refusal),
            "no \"%s\" in: %s", refusal, import.err);
        run("test ! -e session.db");
        return;
    }
    for (int i = 0; *ask(test, format("json_extract(doc, '$.checks[%d]')", i)); i++) {
        const char *check = ask(test, format("json_extract(doc, '$.checks[%d]')", i));
        const char *secrets = ask(check, "(SELECT group_concat(value, char(10)) FROM json_each(doc, '$.absent'))");
        write_file("secrets", secrets);
        write_file("said", format("%s%s", import.out, import.err));
        if (*secrets)
            run("! grep -aFf secrets session.db said");
        else
            check_rows(capture, check);
    }
    run("tsdb check && tsdb report && tsdb report --format html");
}

LOOP_TEST(cases_give_their_expected_answers, COUNT_OF(format_names)) {
    const char *all = read_file(format("%s/%s/expected.json", getenv("CASES"), format_names[i]));
    int count = 0;
    for (const char *test; *(test = ask(all, format("json_extract(doc, '$[%d]')", count))); count++)
        check_case(format_names[i], test);
    ck_assert_int_gt(count, 0);
}
