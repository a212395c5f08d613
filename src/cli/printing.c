#include "cli/printing.h"

#include "session/catalog.h"

bool print_from_session(Call *call, const char *only_layer, Print print, Error *error) {
    Printing printing = {.call = call, .style = style_named(call->format)};
    bool ok = sink_open(&printing.sink, call->output, error) &&
              session_open(&printing.session, call->db, SESSION_READ, error) &&
              (!printing.sink.path || catalog_check_output(&printing.session, call->output, only_layer, error));
    if (ok)
        say_lines(buffer_text(&printing.session.news));
    ok = ok && print(&printing, error);
    session_close(&printing.session);
    return sink_close(&printing.sink, ok, error);
}
