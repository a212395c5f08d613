#include "cli/changing.h"

#include "output/readable.h"
#include "output/sink.h"

bool change_open_session(const Call *call, Session *session, Change change, Error *error) {
    Buffer outcome = {0};
    Sink sink = sink_for_standard_output();
    session->is_for_summaries = call->summary;
    bool ok = session_begin(session, error) && change(call, session, &outcome, error);
    for (Text rest = buffer_text(&outcome); rest.length; buffer_add_byte(&sink.text, '\n'))
        add_printable(&sink.text, text_take_until(&rest, '\n'));
    ok = session_finish(session, ok, error);
    buffer_free(&outcome);
    sink_close_after_change(&sink, ok);
    return ok;
}

bool change_session(const Call *call, SessionMode mode, Change change, Error *error) {
    Session session;
    bool ok = session_open(&session, call->db, mode, error) && change_open_session(call, &session, change, error);
    session_close(&session);
    return ok;
}
