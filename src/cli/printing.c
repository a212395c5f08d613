#include "cli/printing.h"

#include "session/catalog.h"
#include "session/model.h"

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

bool print_from_session(Call *call, const char *only_layer, Print print, Error *error) {
    Printing printing = {.call = call, .style = style_named(call->format)};
    bool ok = sink_open(&printing.sink, call->output, error) && open_session(&printing, error) &&
              (!printing.sink.path || catalog_check_output(&printing.session, call->output, only_layer, error));
    if (ok)
        say_lines(buffer_text(&printing.session.news));
    ok = ok && print(&printing, error);
    session_close(&printing.session);
    return sink_close(&printing.sink, ok, error);
}
