#include "import/perf/opening.h"

#include "base/number.h"

/* Widths count the blank before the field. Versions of perf differ in that of an id. */
enum { NARROW_ID = 6, WIDE_ID = 8, PERIOD_WIDTH = 11, LATENCY_COMM = 8, LONGEST_COMM = 15 };
enum { MICROSECOND_DIGITS = 6, NANOSECOND_DIGITS = 9 };

static bool is_number(Text word) {
    return text_take_digits(&word).length && !word.length;
}

static bool take_id(Text *word) {
    text_take(word, "-");
    return text_take_digits(word).length;
}

static bool is_ids(Text word) {
    return take_id(&word) && (!text_take(&word, "/") || take_id(&word)) && !word.length;
}

static bool is_cpu(Text word) {
    return text_take(&word, "[") && take_id(&word) && text_is(word, "]");
}

static bool is_misc(Text word) {
    for (size_t i = 0; i < word.length; i++)
        if (!is_letter(word.bytes[i]) || !strchr("KUHGgMESp", word.bytes[i]))
            return false;
    return word.length;
}

static bool is_date(Text word) {
    return word.length == strlen("2001-02-03") && word.bytes[4] == '-' && word.bytes[7] == '-';
}

static bool split_time(Text word, Text *seconds, Text *fraction) {
    Text whole = text_take_digits(&word), part = text_take(&word, ".") ? text_take_digits(&word) : NO_TEXT;
    if (!whole.length || !part.length || !text_is(word, ":"))
        return false;
    *seconds = whole;
    *fraction = part;
    return true;
}

static bool is_time(Text word) {
    return split_time(word, &word, &word);
}

/* Without a time, only the widths tell an id and a period from a COMM that ends in a number and an id, or from a period
 * on a line that has no id. */
static bool is_untimed_id(const Opening *opening, bool adjoins_period) {
    Text comm = opening->comm;
    if (is_time(text_take_last_word(&comm)))
        return false;
    if (text_contains(opening->ids, "/"))
        return true;
    if (opening->period.length)
        return !adjoins_period || field_width(opening->ids, opening->period) > WIDE_ID;
    return opening->cpu.length || (opening->comm.length && field_width(opening->comm, opening->ids) != PERIOD_WIDTH);
}

/* Reads what follows the ids. */
static bool parse_fields(Text line, Text rest, Opening *opening) {
    Text word = text_take_word(&rest);
    const char *first = word.bytes;
    /* --Latency cuts COMM to a fixed width, and leaves the brackets off the CPU. */
    bool is_latency = word.length <= 3 && is_number(word) && field_width(opening->comm, opening->ids) >= NARROW_ID &&
                      field_width(text_before(line, 0), opening->comm) == LATENCY_COMM;
    if (is_latency || is_cpu(word)) {
        opening->cpu = text_inside(word, "[", "]");
        word = text_take_word(&rest);
    }
    if (is_misc(word)) {
        opening->has_other_fields = true;
        word = text_take_word(&rest);
    }
    if (is_date(word)) {
        opening->has_other_fields = true;
        text_take_word(&rest);
        word = text_take_word(&rest);
    }
    bool is_timed = split_time(word, &opening->seconds, &opening->fraction);
    size_t decimals = opening->fraction.length;
    if (is_timed)
        word = text_take_word(&rest);
    if (is_number(word)) {
        opening->period = word;
        word = text_take_word(&rest);
    }
    bool has_colon = word.length > 1 && text_ends(word, ":");
    opening->event = text_before(word, word.length - has_colon);
    opening->rest = rest;
    opening->is_unusual = is_latency || opening->has_other_fields ||
                          (is_timed ? decimals < MICROSECOND_DIGITS : opening->period.length || opening->rest.length);
    if (!has_colon && !text_starts(word, SIDE_RECORD))
        return false;
    if (is_timed)
        return decimals <= MICROSECOND_DIGITS || decimals == NANOSECOND_DIGITS;
    return !is_latency && !is_time(word) && is_untimed_id(opening, opening->period.bytes == first);
}

/* A COMM can hold anything, numbers too, so the leftmost place that fits is taken. A fit with no time gives way to a
 * later one, if it is short enough to be that one's COMM. */
bool parse_opening(Text line, Opening *opening) {
    bool found = false;
    Text start = text_trim(line);
    for (Text after = start, ids; (ids = text_take_word(&after)).length;) {
        if (!is_ids(ids))
            continue;
        Opening fit = {.comm = text_trim_end(text_before(start, (size_t)(ids.bytes - start.bytes))), .ids = ids};
        if (found && fit.comm.length > LONGEST_COMM)
            break;
        if (!parse_fields(line, after, &fit))
            continue;
        *opening = fit;
        found = true;
        if (fit.seconds.length)
            break;
        after = fit.rest;
    }
    return found;
}

/* The fraction is a count, not decimals: older versions of simpleperf print microseconds without leading zeros. */
bool parse_opening_time(const Opening *opening, int64_t *ns) {
    const int64_t second = 1000000000;
    int64_t seconds, fraction;
    if (!parse_integer(opening->seconds, &seconds) || !parse_integer(opening->fraction, &fraction) ||
        seconds >= TIME_LIMIT_NS / second)
        return false;
    *ns = seconds * second + fraction * (opening->fraction.length == NANOSECOND_DIGITS ? 1 : 1000);
    return true;
}
