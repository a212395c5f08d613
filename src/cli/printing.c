#include "cli/printing.h"

bool print_from_session(Call *call, bool (*print)(Printing *printing, Error *error), Error *error) {
    Printing printing = {.call = call, .style = style_named(call->format)};
    bool ok = sink_open(&printing.sink, call->output, error) &&
              session_open(&printing.session, call->db, SESSION_READ, error) && print(&printing, error);
    session_close(&printing.session);
    return sink_close(&printing.sink, ok, error);
}
