/* Exact numbers from text, whatever the locale. Each parser takes the whole text or nothing. */
#ifndef TSDB_BASE_NUMBER_H
#define TSDB_BASE_NUMBER_H

#include "base/text.h"

/* Stands for a number that is missing, and is stored as NULL. */
#define NO_NUMBER INT64_MIN

/* Times stay within this, about 146 years, so that a start plus a duration cannot overflow. */
#define TIME_LIMIT_NS (INT64_MAX / 2)

typedef enum { NUMBER_OK, NUMBER_INVALID, NUMBER_TOO_LARGE } NumberStatus;

/* Reads a decimal, with any fraction and exponent, as value x 10^decimals, rounding halves away from zero. */
NumberStatus parse_scaled(Text text, int decimals, int64_t *value);

/* Decimal digits with an optional minus sign. */
bool parse_integer(Text text, int64_t *value);

/* Decimal digits, or hexadecimal after "0x". */
bool parse_unsigned(Text text, uint64_t *value);

/* Hexadecimal digits alone. */
bool parse_hexadecimal(Text text, uint64_t *value);

/* A finite decimal. */
bool parse_real(Text text, double *value);

/* value x numerator / denominator, rounded, for operands that are not negative; NO_NUMBER past TIME_LIMIT_NS. */
int64_t scale_time(int64_t value, int64_t numerator, int64_t denominator);

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Stops at the largest integer, or at its negative. */
static inline void add_to(int64_t *total, int64_t amount) {
    if (__builtin_add_overflow(*total, amount, total) || *total == NO_NUMBER)
        *total = amount > 0 ? INT64_MAX : -INT64_MAX;
}

/* For `from` up to `to`, stopping at the largest integer. */
static inline int64_t time_between(int64_t from, int64_t to) {
    return from < 0 && to > INT64_MAX + from ? INT64_MAX : to - from;
}

/* One step of a union of spans taken in start order: how much of this one lies past *reach, which it then extends. */
static inline int64_t cover(int64_t *reach, int64_t start, int64_t end) {
    int64_t from = larger(start, *reach);
    *reach = larger(end, *reach);
    return end > from ? end - from : 0;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Rounded to that many significant digits. */
double in_digits(double value, int digits);

#endif
