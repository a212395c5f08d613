#include "import/stalls/log_times.h"

void note_time(LogTimes *times, Text line) {
    Text seen = buffer_text(&times->last_stamped_text), after;
    if (seen.length && text_equals(text_before(line, seen.length), seen))
        return;
    Stamp stamp = find_stamp(line, &after);
    Moment at = stamp.at;
    place_in_year(&times->calendar, &at);
    if (!at.is_known)
        return;
    if (seen.length)
        times->order += ORDER(at.ms, times->last_line_ms);
    times->last_line_ms = at.ms;
    times->last_stamped_text.length = 0;
    buffer_add(&times->last_stamped_text, text_before(line, line.length - after.length + 1));
    times->first_ms[at.has_year] = smaller(times->first_ms[at.has_year], at.ms);
    times->last_ms[at.has_year] = larger(times->last_ms[at.has_year], at.ms);
}

void note_lone_stamp(LogTimes *times, Text line) {
    enum { LONGEST_STAMP = 48 };
    Text after;
    if (!text_trim(line).length)
        return;
    times->lone_stamp.length = 0;
    if (line.length <= LONGEST_STAMP && find_stamp(line, &after).at.is_known && !text_trim(after).length)
        buffer_add(&times->lone_stamp, line);
}

void cover_log(const LogTimes *times, const Moment *first_report, Layer *layer) {
    /* Stamps with a year and without one cannot share a range, so the stalls' own kind decides. */
    int has_year = times->first_ms[1] <= times->last_ms[1];
    if (first_report && first_report->is_known)
        has_year = first_report->has_year;
    if (times->first_ms[has_year] <= times->last_ms[has_year])
        layer_cover(layer, times->first_ms[has_year] * 1000000, times->last_ms[has_year] * 1000000);
}

void log_times_free(LogTimes *times) {
    buffer_free(&times->lone_stamp);
    buffer_free(&times->last_stamped_text);
}
