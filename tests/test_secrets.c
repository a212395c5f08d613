/* Credentials, arguments and paths reach neither a session nor what is made from it. */
#include "layer/secrets.h"
#include "session/sql/query.h"
#include "session/upkeep/rederive.h"
#include "session/upkeep/scrub.h"
#include "support.h"

#define SECRET "hunter2"

typedef struct {
    const char *raw, *clean; /* NULL if it must stay as it is. */
} Case;

static void assert_cleans(Text (*clean)(Text, Buffer *), Case each) {
    Buffer scratch = {0};
    Text once = clean(text_of(each.raw), &scratch);
    const char *result = format("%.*s", (int)once.length, once.bytes);
    ck_assert_str_eq(result, each.clean ? each.clean : each.raw);
    ck_assert_msg(clean(text_of(result), &scratch).bytes == result, "cleaned twice: %s", result);
    buffer_free(&scratch);
}

TEST(urls_lose_their_credentials_and_other_names_nothing) {
    static const Case cases[] = {
        {"https://user:" SECRET "@host/a.js", "https://host/a.js"},
        {"https://" SECRET "@host", "https://host"},
        {"https://user:p@ss@" SECRET "@host/@scope/a@1/x.js", "https://host/@scope/a@1/x.js"},
        {"https://user:p/s#s?" SECRET "@host/a.js", "https://host/a.js"},
        {"from redis://:" SECRET "@a:1, then (ftp://u:" SECRET "@[::1]/b)", "from redis://a:1, then (ftp://[::1]/b)"},
        {"{\"u\":\"https:\\/\\/u:" SECRET "@host\\/a\"}", "{\"u\":\"https:\\/\\/host\\/a\"}"},
        {"f (https://host/a.js?t=" SECRET ":12:3)", "f (https://host/a.js:12:3)"},
        {"https://host/a.js#" SECRET, "https://host/a.js"},
        {"https://host/cb#access_token=" SECRET, "https://host/cb"},
        {"https://host/x?a=0123456789abcdef", "https://host/x"},
        {"https://host/x?next=https://u:" SECRET "@other", "https://host/x"},
        {"GET /api?page=2&api_key=" SECRET " 200", "GET /api 200"},
        {"https://host/search?page=2#top", NULL},
        {"https://host/@scope/pkg@1.2/x.js", NULL},
        {"http://localhost:5173/pkg@1.2/x.js", NULL},
        {"http://[::1]:80/pkg@1.2/x.js", NULL},
        {"webpack://@scope/pkg/./a.vue?vue&type=script", NULL},
        {"webpack://pkg@1.2/./a.js", NULL},
        {"file://C:\\a@b\\x.js", NULL},
        {"node:internal/modules/cjs/loader", NULL},
        {"?Process@@YAHHQEAPEBD@Z", NULL},
        {"void f<(N - 1), -x>(T::operator--(int))", NULL},
        {"torch/nn/module.py(12): <lambda>", NULL},
        {"bench --size=10", NULL},
        {"python train.py --token " SECRET, "python train.py"},
        {"process 12:\"python a.py \"x\" " SECRET "\"", "process 12:\"python a.py\""},
        {"process 12:\"python a.py " SECRET, "process 12:\"python a.py\""},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_cleans(without_secrets, cases[at]);
}

TEST(a_command_keeps_its_program_and_script) {
    static const Case cases[] = {
        {"python train.py --token " SECRET, "python train.py"},
        {"/usr/bin/python3.12 -u -X dev /bin/gunicorn " SECRET, "/usr/bin/python3.12 /bin/gunicorn"},
        {"python -m pkg.tool " SECRET, "python -m pkg.tool"},
        {"python -c print('" SECRET "'); import a.py", "python -c"},
        {"python -uc " SECRET, "python"},
        {"python 'my script.py' " SECRET, "python 'my script.py'"},
        {"python it's.py " SECRET, "python it's.py"},
        {"node --inspect --token " SECRET " -r hook.js app.js " SECRET, "node app.js"},
        {"node -e " SECRET, "node -e"},
        {"java -Dpassword=" SECRET " -cp lib.jar -jar app.jar " SECRET, "java -jar app.jar"},
        {"torchrun --nproc 8 train.py " SECRET, "torchrun train.py"},
        {"A=" SECRET " B='x " SECRET "' prog " SECRET, "prog"},
        {"env A=" SECRET " python a.py", "env python a.py"},
        {"'prog --token " SECRET "'", "prog"},
        {"--token " SECRET, ""},
        {"C:\\Program Files\\chrome.exe --key=" SECRET, "C:\\Program Files\\chrome.exe"},
        {"deno run https://u:" SECRET "@host/a.ts", "deno https://host/a.ts"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_cleans(without_secrets,
                      (Case){format("process 1:\"%s\"", cases[at].raw), format("process 1:\"%s\"", cases[at].clean)});
}

TEST(only_titles_that_are_commands_are_cut) {
    static const Case cases[] = {{"node app.js " SECRET, "node app.js"},
                                 {"server --key " SECRET, "server"},
                                 {"./server " SECRET, "./server"},
                                 {"KEY=" SECRET " server", "server"},
                                 {"GPU Process", NULL},
                                 {"python worker 3", NULL},
                                 {"python3 (pid 12): CPU", NULL},
                                 {"/bin/app (12)", NULL},
                                 {"rank 0 - stream -1", NULL},
                                 {"/job:localhost/task:0/gpu:0 Compute", NULL}};
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_cleans(title_without_secrets, cases[at]);
}

TEST(json_loses_commands_and_environments_by_their_keys) {
    static const Case cases[] = {
        {"{\"a\":[{\"command-line\":\"x " SECRET "\"}]}", "{\"a\":[{\"command-line\":\"x\"}]}"},
        {"{\"commandLine\":[\"node\",\"a.js\",7,\"" SECRET "\"]}", "{\"commandLine\":[\"node\",\"a.js\"]}"},
        {"{\"sys.argv\":[\"a.py\",\"" SECRET "\"],\"execArgv\":[\"--k\"]}",
         "{\"sys.argv\":[\"a.py\"],\"execArgv\":[]}"},
        {"{\"exec_args\":[\"-e\",\"" SECRET "\"]}", "{\"exec_args\":[]}"},
        {"{\"env\":{\"A\":\"" SECRET "\"},\"ENVIRON\":[\"A=b\"]}", "{\"env\":{},\"ENVIRON\":[]}"},
        {"{\"https://u:" SECRET "@h\":\"\\u00e9\\n\\\"ws://u:p@h\\\"\"}",
         "{\"https://h\":\"\xc3\xa9\\n\\\"ws://h\\\"\"}"},
        {"{\"job_environment\":\"prod\",\"venv\":{\"a\":\"b\"},\"command\":\"SELECT 1\",\"args\":[\"a\",\"b\"]}", NULL},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_cleans(json_without_secrets, cases[at]);
}

static void assert_nothing_leaks(void) {
    ck_assert_int_eq(shell("grep -qa " SECRET " session.db").status, 1);
    assert_lacks(all_output("session.db"), SECRET);
    assert_lacks(run("tsdb report --all --format markdown; for layer in $(tsdb __complete export ''); do"
                     " tsdb export $layer --format pprof | gzip -dcf | tr -cd '[:print:]'; done"),
                 SECRET);
    run("tsdb check");
}

/* A hidden one is disguised, so that an import stores its secrets. See reveal_secrets. */
static void write_trace(const char *path, bool is_hidden) {
    write_json(path, "{'metadata':{'command_line':'chrome --key=" SECRET "','system':{'env':{'A':'" SECRET
                     "'}}},'traceEvents':["
                     "{'ph':'M','name':'process_name','pid':1,'args':{'name':'node app.js --key " SECRET "'}},"
                     "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'worker --key " SECRET "'}},"
               // clang-format off
        SPAN("cpu_op", "get https://a:" SECRET "@host/x", 1, 0, 10, "'url':'https:\\/\\/a:" SECRET "@host/5%','n':1234567")
        CALL(1, 1) KERNEL("k https://a:" SECRET "@host", 5, 2, 1)
        SPAN("cpu_op", "get https://b:" SECRET "@host/x", 1, 20, 10, "'url':'https://b:" SECRET "@host/5%','n':7654321")
        CALL(21, 2) KERNEL("k https://b:" SECRET "@host", 25, 4, 2)
               // clang-format on
               "{'ph':'i','name':'start','pid':1,'tid':1,'ts':1,'args':{'argv':['prog','" SECRET "']}}]}");
    if (is_hidden)
        run(format("sed -i.raw -e 's,:\\\\/\\\\/,://,g; s,://,:~~,g; s/ --/_~_/g'"
                   " -e 's/command_line/hidden_1/; s/\"env\"/\"hidden_2\"/; s/argv/hidden_3/; s/node app/node~app/;"
                   " s/key " SECRET "/key~" SECRET "/g' %s",
                   path));
}

TEST(a_chrome_trace_is_stored_without_its_secrets) {
    write_trace("t.json", false);
    run("tsdb import t.json");
    assert_rows("SELECT metadata FROM layers", "{\"metadata\":{\"command_line\":\"chrome\",\"system\":{\"env\":{}}}}");
    assert_rows("SELECT process_name, name FROM tracks WHERE kind = 'thread'", "node app.js|worker");
    assert_rows("SELECT name, calls FROM ops", "get https://host/x|2");
    assert_rows("SELECT template FROM argument_sets WHERE template LIKE '%url%'",
                "{\"url\":\"https://host/5%%\",\"n\":%d}");
    assert_nothing_leaks();
}

#define PROFILE                                                                                                        \
    "{'nodes':[{'id':1,'callFrame':{'functionName':'f','url':'https://u:x#" SECRET "@host/a.js'},'children':[2]},"     \
    "{'id':2,'callFrame':{'functionName':'','url':'https://u:" SECRET "@host','lineNumber':0}}],"                      \
    "'startTime':0,'endTime':9,'samples':[2,2],'timeDeltas':[1,1]}"

TEST(a_v8_profile_is_stored_without_credentials) {
    write_json("a.cpuprofile", PROFILE);
    write_json("b.json",
               "[{'ph':'I','name':'CpuProfile','pid':1,'tid':1,'ts':0,'args':{'data':{'cpuProfile':" PROFILE "}}}]");
    run("tsdb import a.cpuprofile b.json");
    assert_rows("SELECT DISTINCT symbol, file FROM frames ORDER BY 1",
                "(anonymous host:1)|https://host\nf|https://host/a.js");
    assert_nothing_leaks();
}

#define SPLIT_COMMANDS                                                                                                 \
    "process 1:\"python a.py --x a;main;b=\"c\";" SECRET "\";process 2:\"python -c a;" SECRET "\";main;f (a.py:1) 3\n" \
    "process 1:\"python a.py --x a;main;b=\"c\";" SECRET "\" 2\n"
#define JOINED_COMMANDS                                                                                                \
    "process 1:\"python a.py\" 2\nprocess 1:\"python a.py\";process 2:\"python -c\";main;f (a.py) 3\n"

TEST(a_folded_command_may_hold_semicolons_quotes_and_line_breaks) {
    write_file("t.folded", SPLIT_COMMANDS "process 3:\"python -c a = 1\n\nb = '" SECRET "'\";g 4\n");
    run("tsdb import --format folded t.folded");
    ck_assert_str_eq(run("tsdb export t --format folded | LC_ALL=C sort"),
                     JOINED_COMMANDS "process 3:\"python -c\";g 4\n");
    assert_nothing_leaks();
}

TEST(messages_and_notes_quote_no_credentials) {
    write_json("t.json", "[" OP("a", 0, 1) "{'ph':'https://u:" SECRET "@host'},{'ph':'ws://u:" SECRET "@host'}]");
    assert_lacks(run("tsdb import t.json 2>&1"), SECRET);
    assert_nothing_leaks();

    Error error;
    Text cut_off = text_of(format("https://u:" SECRET "%090d@host", 0));
    error_set(&error, ERROR_FAILED, 0, "%.*s and %s", QUOTED(cut_off), "https://u:" SECRET "@host");
    ck_assert_str_eq(error.message, "https:// and https://host");
}

static bool scrub_as_upgrade_does(Session *session, Error *error) {
    Buffer tables = {0};
    int64_t is_summary;
    bool ok = session_integer(session, "SELECT is_summary FROM layers WHERE id = 1", NO_CELLS, &is_summary, error) &&
              scrub_layer(session, 1, error) && (is_summary || replace_derived(session, 1, &tables, error));
    buffer_free(&tables);
    return ok;
}

static void scrub_first_layer(void) {
    Session session;
    Error error = {0};
    ck_assert_int_eq(shell("grep -qa " SECRET " session.db").status, 0);
    bool ok = session_open(&session, "session.db", SESSION_WRITE, &error) &&
              session_run(&session, "PRAGMA secure_delete = OFF", &error);
    ok = ok &&
         session_finish(&session, session_begin(&session, &error) && scrub_as_upgrade_does(&session, &error), &error);
    session_close(&session);
    ck_assert_msg(ok, "%s", error.message);
}

/* Gives the session the text that an old import would have stored. */
static void reveal_secrets(void) {
    rows(rows(
        "SELECT printf('UPDATE %s SET %s = replace(replace(replace(replace(replace(replace(replace(%s,"
        " '':~~'', ''://''), ''_~_'', '' --''), ''~'', '' ''), ''hidden_1'', ''command_line''), ''hidden_2'', ''env''),"
        " ''hidden_3'', ''argv''), ''hidden_4'', ''process'') WHERE %s GLOB ''*~*'' OR %s GLOB ''*hidden_*'';',"
        " t.name, c.name, c.name, c.name, c.name)"
        " FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'"));
}

LOOP_TEST(a_scrubbed_layer_reads_like_a_new_import, 2) {
    static const char *const views[] = {"op_summary",    "kernel_summary", "costs",   "critical_path", "op_rates",
                                        "gap_summary",   "op_shapes",      "tracks",  "name_totals",   "op_kernel_map",
                                        "argument_sets", "intervals",      "launches"};
    const char *summary = i ? "--summary" : "";
    write_trace("t.json", false);
    run(format("tsdb import --db new.db %s t.json", summary));
    write_trace("t.json", true);
    run(format("tsdb import %s t.json", summary));
    reveal_secrets();
    scrub_first_layer();
    assert_rows("SELECT metadata FROM layers", rows_of("new.db", "SELECT metadata FROM layers"));
    for (size_t view = 0; view < COUNT_OF(views); view++) {
        const char *columns = rows(
            format("SELECT group_concat(name) FROM pragma_table_info(%Q) WHERE name <> 'id' AND name NOT GLOB '*_id'",
                   views[view]));
        const char *sql = format("SELECT %s FROM %s ORDER BY %s", columns, views[view], columns);
        assert_rows(sql, rows_of("new.db", sql));
    }
    assert_nothing_leaks();
}

TEST(scrubbing_joins_the_frames_of_a_split_command) {
    write_file("raw", SPLIT_COMMANDS);
    run("sed 's/process/hidden_4/g; s/ --/_~_/g; s/ -c/~-c/' raw > t.folded; tsdb import t.folded");
    reveal_secrets();
    scrub_first_layer();
    ck_assert_str_eq(run("tsdb export t --format folded | LC_ALL=C sort"), JOINED_COMMANDS);
    assert_rows("SELECT count(*) FROM frames", "4");
    assert_nothing_leaks();
}

TEST(scrubbing_reaches_anonymous_functions_kept_rows_and_notes) {
    write_json("t.cpuprofile", PROFILE);
    run("tsdb import t.cpuprofile");
    rows("UPDATE frames SET symbol = '(anonymous u:" SECRET "@host:1)', file = 'https://u:" SECRET "@host' WHERE line;"
         "INSERT INTO import_notes VALUES (NULL, 1, 'x', 1, 'odd (https://u:" SECRET "@host)');"
         "INSERT INTO kept_rows VALUES (NULL, 1, 'x', '[{\"name\":\"https://u:" SECRET "@host\",\"n\":1.0e+20}]')");
    scrub_first_layer();
    assert_rows("SELECT symbol FROM frames WHERE line", "(anonymous host:1)");
    assert_rows("SELECT content FROM kept_rows", "[{\"name\":\"https://host\",\"n\":1.0e+20}]");
    assert_nothing_leaks();
}

TEST(scrubbing_leaves_other_layers_and_what_the_user_gave) {
    import_samples();
    rows("UPDATE layers SET source = 'https://u:" SECRET
         "@host'; INSERT INTO tags VALUES (NULL, 1, 'a', 'https://u:p@host');"
         "UPDATE tracks SET name = 'https://u:p@host' WHERE layer_id = 2");
    run("cp session.db before.db");
    scrub_first_layer();
    run("cmp session.db before.db");
}

LOOP_TEST(what_is_posted_names_a_source_by_its_file, 2) {
    run("mkdir " SECRET);
    write_json(SECRET "/t.json", "{'traceName':'/home/" SECRET "/t.json','INFO':['Log file: /home/" SECRET "/t.json'],"
                                 "'traceEvents':[" OP("ProfilerStep#1", 0, 9) CALL(1, 1) KERNEL("k", 2, 3, 1) "{}]}");
    run(format("tsdb import %s --run a \"$PWD/" SECRET "/t.json\"", i ? "--summary" : ""));
    run("sed 's/\"k\"/\"j\"/' " SECRET "/t.json > " SECRET "/u.json; tsdb import --run b \"$PWD/" SECRET "/u.json\"");
    const char *posted = run("for format in html markdown; do tsdb report --all --format $format;"
                             " tsdb report t --step 1 --format $format; tsdb compare a b --format $format;"
                             " tsdb trend --format $format; done; for format in chrome folded pprof; do"
                             " tsdb export u --format $format | gzip -dcf | tr -cd '[:print:]'; done");
    assert_lacks(posted, SECRET);
    assert_has(posted, "\"traceName\":\"t.json\"");
    assert_has(posted, i ? "Its source was t.json." : "t.json");
    assert_has(run("tsdb report t --format json"), SECRET "/t.json");
    assert_has(run("tsdb layers --format csv"), SECRET "/t.json");
}
