#include "cli/printing.h"

#include "session/catalog.h"
#include "session/sql/model.h"

/* A check must see what is missing from the file itself. */
static bool open_session(Printing *printing, Error *error) {
    Session *session = &printing->session;
    if (printing->call->checks_file) {
        bool ok = session_open(session, printing->call->db, SESSION_READ_AS_IS, error);
        if (!ok || session->version == schema_version())
            return ok;
        session_close(session);
    }
    return session_open(session, printing->call->db, SESSION_READ, error);
}

/* A line of words would spoil CSV, JSON and exports, so for those it goes to standard error. */
static void tell_of_filters(Printing *printing, Reach reach, Buffer *sentence) {
    printing->sink.narrowed = buffer_string(sentence);
    if (reach == READS_LAYER || !style_is_for_people(printing->style))
        say("%s", printing->sink.narrowed);
    else
        print_first_line(&printing->sink, printing->style, buffer_text(sentence));
}

bool print_from_session(Call *call, Reach reach, const char *only_layer, Print print, Error *error) {
    Printing printing = {.call = call, .style = style_named(call->format)};
    bool ok = sink_open(&printing.sink, call->output, error) && open_session(&printing, error) &&
              (!printing.sink.path || catalog_check_output(&printing.session, call->output, only_layer, error));
    if (ok)
        say_lines(buffer_text(&printing.session.news));
    Buffer sentence = {0};
    ok = ok && narrow_for_call(&printing.session, call, reach, &sentence, error);
    if (ok && sentence.length)
        tell_of_filters(&printing, reach, &sentence);
    ok = ok && print(&printing, error);
    buffer_free(&sentence);
    session_close(&printing.session);
    return sink_close(&printing.sink, ok, error);
}
