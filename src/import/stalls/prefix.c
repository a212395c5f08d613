#include "import/stalls/prefix.h"

#include <stdio.h>
#include <time.h>

#include "base/number.h"

enum { DAY_MS = 86400000, LONGEST_PREFIX = 512 };

/* In `pattern`, 9 stands for any digit. */
static inline bool fits(Text text, const char *pattern) {
    for (size_t i = 0; pattern[i]; i++)
        if (i >= text.length || (pattern[i] == '9' ? !is_digit(text.bytes[i]) : text.bytes[i] != pattern[i]))
            return false;
    return true;
}

static int two_digits(Text text, size_t at) {
    return (text.bytes[at] - '0') * 10 + (text.bytes[at + 1] - '0');
}

static Text last_bytes(Text text, size_t count) {
    return text_from(text, text.length >= count ? text.length - count : text.length);
}

static int64_t days_since_1970(int64_t year, int month, int day) {
    enum { DAYS_FROM_YEAR_0 = 719469 };
    year -= month <= 2; /* Years that start in March end with their leap day. */
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day -
           DAYS_FROM_YEAR_0;
}

static Text without_last(Text text, const char *ending) {
    text = text_trim_end(text);
    return text_ends(text, ending) ? text_before(text, text.length - strlen(ending)) : text;
}

/* 0 unless the word ends with a month's name, whole or in three letters. */
static int month_ending(Text word) {
    static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
    for (int i = 0; i < 12; i++)
        if (text_ends(word, months[i]) || text_equals(last_bytes(word, 3), text_before(text_of(months[i]), 3)))
            return i + 1;
    return 0;
}

/* `before` ends with 2024-06-06, with syslog's Jun 6, or with a log viewer's "June 6th 2024," or "Jun 6, 2024 @". */
static bool read_date(Text before, Moment *at) {
    int64_t year = 1970, month, day = 0;
    Text date = last_bytes(before, strlen("9999-99-99"));
    at->has_year = fits(date, "9999-99-99") || fits(date, "9999/99/99");
    if (at->has_year) {
        year = two_digits(date, 0) * 100 + two_digits(date, 2);
        month = two_digits(date, 5);
        day = two_digits(date, 8);
    } else {
        before = without_last(without_last(before, "@"), ",");
        Text word = text_take_last_word(&before);
        at->has_year = word.length == 4 && parse_integer(word, &year);
        word = at->has_year ? text_take_last_word(&before) : word;
        parse_integer(text_take_digits(&word), &day);
        month = word.length <= strlen("rd,") ? month_ending(text_trim_end(before)) : 0;
    }
    if (month < 1 || month > 12 || day < 1 || day > 31 || year < 1900 || year > 2100)
        return false;
    *at = (Moment){true,
                   at->has_year,
                   false,
                   (uint8_t)month,
                   (uint8_t)day,
                   (int16_t)year,
                   days_since_1970(year, (int)month, (int)day) * DAY_MS};
    return true;
}

static Text read_clock(Text clock, Stamp *stamp) {
    stamp->at.ms += (two_digits(clock, 0) * 3600LL + two_digits(clock, 3) * 60LL + two_digits(clock, 6)) * 1000;
    Text rest = text_from(clock, strlen("99:99:99"));
    stamp->at.has_fraction = fits(rest, ".9") || fits(rest, ",9");
    if (stamp->at.has_fraction) {
        rest = text_from(rest, 1);
        Text fraction = text_before(text_take_digits(&rest), 3);
        for (size_t i = 0, weight = 100; i < fraction.length; i++, weight /= 10)
            stamp->at.ms += (fraction.bytes[i] - '0') * (int64_t)weight;
    }
    Text zone = text_from(rest, 1);
    if ((fits(rest, "+") || fits(rest, "-")) && (fits(zone, "99:99") || fits(zone, "9999"))) {
        size_t minutes_at = zone.bytes[2] == ':' ? 3 : 2;
        stamp->at.ms -=
            (rest.bytes[0] == '-' ? -1 : 1) * (two_digits(zone, 0) * 60LL + two_digits(zone, minutes_at)) * 60000;
        rest = text_from(zone, minutes_at + 2);
    } else {
        text_take(&rest, "Z");
    }
    stamp->clock = text_before(clock, clock.length - rest.length);
    return rest;
}

Stamp find_stamp(Text text, Text *after) {
    Text searched = text_before(text, LONGEST_PREFIX);
    for (size_t colon; (colon = text_find_last_byte(searched, ':')) != NOT_FOUND && colon > 3;
         searched.length = colon) {
        Text clock = text_from(text, colon - 2);
        if (!text_starts(text_from(clock, strlen("99:99")), ":") || !fits(clock, "99:99:99"))
            continue;
        Stamp stamp = {0};
        if (read_date(text_before(text, colon - 3), &stamp.at)) {
            *after = read_clock(clock, &stamp);
            return stamp;
        }
    }
    return (Stamp){0};
}

void format_stamp(const Stamp *stamp, Buffer *out) {
    size_t start = out->length;
    const Moment *at = &stamp->at;
    if (at->has_year)
        buffer_add_integer(out, at->year);
    else
        buffer_add_byte(out, '-');
    const char date[] = {'-', (char)('0' + at->month / 10), (char)('0' + at->month % 10),
                         '-', (char)('0' + at->day / 10),   (char)('0' + at->day % 10),
                         'T'};
    buffer_add(out, (Text){date, sizeof date});
    buffer_add(out, stamp->clock);
    for (char *c = out->bytes + start; c < out->bytes + out->length; c++)
        *c = (char)(*c == ',' ? '.' : *c);
    Text end = last_bytes(stamp->clock, strlen("+9999"));
    if (fits(end, "+9999") || fits(end, "-9999")) {
        out->length -= 2;
        buffer_printf(out, ":%.2s", end.bytes + 3);
    }
}

static bool is_leap_day(const Moment *at) {
    return at->month == 2 && at->day == 29;
}

/* February 29 is March 1 in 1970, so what follows it moves on by a day. */
void place_in_year(Calendar *calendar, Moment *at) {
    if (!at->is_known || at->has_year)
        return;
    const Moment *last = &calendar->last;
    int days = 0;
    if (last->month >= 11 && at->month <= 2)
        days = 365;
    else if (last->is_known && last->month <= 2 && at->month >= 11)
        days = calendar->days >= 365 || (last->month == 1 && at->month == 12) ? -365 : 0;
    else if (last->is_known)
        days = (is_leap_day(last) && at->month > 2) - (is_leap_day(at) && last->month > 2);
    calendar->days += days;
    calendar->has_moved |= days != 0;
    calendar->last = *at;
    at->ms += calendar->days * DAY_MS;
}

static bool is_host(Text word) {
    static const char *const others[] = {"info",  "warn",   "warning", "error",  "err", "debug",
                                         "trace", "notice", "stdout",  "stderr", "UTC"};
    for (size_t i = 0; i < word.length; i++)
        if (!is_letter(word.bytes[i]) && !is_digit(word.bytes[i]) && (i == 0 || !strchr(".-_", word.bytes[i])))
            return false;
    for (size_t i = 0; word.length && i < COUNT_OF(others); i++)
        if ((word.bytes[0] | 0x20) == (others[i][0] | 0x20) && text_is_ignoring_case(word, others[i]))
            return false;
    return word.length > 0;
}

/* The digits of the last "program[123]". Syslog puts the host just before it, so *word_before gets that word. */
static Text find_pid(Text prefix, Text *word_before) {
    for (size_t open; (open = text_find_last_byte(prefix, '[')) != NOT_FOUND && open > 0; prefix.length = open) {
        Text rest = text_from(prefix, open + 1), digits = text_take_digits(&rest);
        if (!digits.length || !text_starts(rest, "]") || is_space(prefix.bytes[open - 1]))
            continue;
        Text before = text_before(prefix, open);
        text_take_last_word(&before);
        *word_before = text_take_last_word(&before);
        return digits;
    }
    return NO_TEXT;
}

/* "[10.0.0.7] ..." from a parallel shell, "[pod/node1/scylla] ..." from kubectl, or "node1 | ..." from docker compose.
 */
static Text find_leading_host(Text prefix) {
    Text first = text_take_word(&prefix);
    if (text_take(&first, "[pod/"))
        return text_take_until(&first, '/');
    if (text_take(&first, "[") && text_ends(first, "]") && text_contains(first, "."))
        first.length--;
    else if (!text_is(text_take_word(&prefix), "|"))
        return NO_TEXT;
    double seconds; /* dmesg's "[12345.678901]" is no address. */
    return is_host(first) && !parse_real(first, &seconds) ? first : NO_TEXT;
}

Prefix parse_prefix(Text text) {
    text = text_trim(text.length > LONGEST_PREFIX ? last_bytes(text, LONGEST_PREFIX) : text);
    Text after = NO_TEXT, before_program = NO_TEXT;
    Prefix prefix = {.stamp = find_stamp(text, &after), .pid = find_pid(text, &before_program)};
    Text word = text_starts(after, " ") || text_starts(after, "\t") ? text_take_word(&after) : NO_TEXT;
    if (text_is(text_take_word(&after), "-")) /* Seastar's own "logger - message". */
        word = NO_TEXT;
    if (is_host(before_program))
        word = before_program;
    prefix.host = is_host(word) ? word : find_leading_host(text);
    if (!prefix.host.length) {
        Text first = text_take_word(&text), file = text_take_until(&first, ':');
        if (text_contains(file, ".") && !is_digit(file.bytes[0]))
            prefix.file = file;
    }
    return prefix;
}

static Text member_of(Text record, const char *quoted_key) {
    Text rest = text_from(record, text_find(record, quoted_key));
    if (!text_take(&rest, quoted_key))
        return NO_TEXT;
    text_take_until(&rest, '"');
    return text_take_until(&rest, '"');
}

/* journald's JSON gives microseconds since 1970, which become ordinary text in `iso`. */
static Text journal_time(Text record, char iso[ISO_TIME_SIZE]) {
    int64_t us;
    struct tm parts;
    if (!parse_integer(member_of(record, "\"__REALTIME_TIMESTAMP\""), &us) || us < 0 ||
        !gmtime_r(&(time_t){us / 1000000}, &parts))
        return NO_TEXT;
    size_t length = strftime(iso, ISO_TIME_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(iso + length, ISO_TIME_SIZE - length, ".%06dZ", (int)(us % 1000000));
    return text_of(iso);
}

void complete_from_record(Prefix *prefix, Text record, char iso[ISO_TIME_SIZE]) {
    static const char *const times[] = {"\"time\"", "\"timestamp\"", "\"@timestamp\""};
    static const char *const hosts[] = {"\"_HOSTNAME\"", "\"hostname\"", "\"host\""};
    Text unused;
    for (size_t i = 0; i < COUNT_OF(times) && !prefix->stamp.at.is_known; i++)
        prefix->stamp = find_stamp(member_of(record, times[i]), &unused);
    if (!prefix->stamp.at.is_known)
        prefix->stamp = find_stamp(journal_time(record, iso), &unused);
    for (size_t i = 0; i < COUNT_OF(hosts) && !prefix->host.length; i++)
        prefix->host = member_of(record, hosts[i]);
    if (!prefix->pid.length)
        prefix->pid = member_of(record, "\"_PID\"");
}
