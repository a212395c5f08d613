/* The docs stay true. */
#include "cli/command.h"
#include "support.h"

TEST(every_query_in_the_docs_answers_on_the_demo_session) {
    run("\"$SOURCE/sample-traces/demo.sh\" tsdb session.db");
    int count = 0;
    for (Text rest = text_of(run("cat \"$SOURCE\"/*.md \"$SOURCE\"/docs/*.md")); text_contains(rest, "```sql\n");
         count++) {
        rest = text_from(rest, text_find(rest, "```sql\n") + strlen("```sql\n"));
        const char *sql = format("%.*s", (int)text_find(rest, "```"), rest.bytes);
        write_file("q.sql", sql);
        bool needs_tsdb = strstr(sql, "percentile(") || strstr(sql, "median(");
        const char *answer = needs_tsdb ? run("tsdb query --format csv < q.sql | sed 1d") : rows(sql);
        /* A query that says what it needs asks for something that the samples lack. */
        ck_assert_msg(*answer || text_starts(text_of(sql), "-- Needs"), "no rows from: %s", sql);
    }
    ck_assert_int_gt(count, 20);
}

TEST(the_reference_is_what_the_schema_says) {
    run("cd \"$SOURCE\" && scripts/make-reference.sh | diff - docs/reference.md");
}

TEST(every_flag_is_in_the_manual_page) {
    const char *manual = run("\"$SOURCE/scripts/make-manual.sh\" tsdb | sed 's/\\\\-/-/g'");
    for (const Command *const *command = commands; *command; command++)
        for (const Option *option = (*command)->options; option->name; option++)
            assert_has(manual, format("--%s", option->name));
}

TEST(every_link_between_pages_leads_somewhere) {
    run("cd \"$SOURCE\" && for page in *.md */*.md; do for link in $(grep -o '](.[^)#]*' $page | cut -c3- | grep -v -e '^http' -e '^#'); do"
        " test -e \"$(dirname $page)/$link\" || { echo \"$page: $link\"; exit 1; }; done; done");
}
