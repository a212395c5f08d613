#include "base/number.h"

#include <math.h>
#include <stdlib.h>

static bool take_sign(Text *text) {
    return !text_take(text, "+") && text_take(text, "-");
}

static bool take_exponent(Text *text, int64_t *exponent) {
    *exponent = 0;
    if (!text_take(text, "e") && !text_take(text, "E"))
        return true;
    bool negative = take_sign(text);
    Text digits = text_take_digits(text);
    for (size_t i = 0; i < digits.length; i++)
        *exponent = smaller(*exponent * 10 + (digits.bytes[i] - '0'), INT32_MAX);
    *exponent = negative ? -*exponent : *exponent;
    return digits.length > 0;
}

/* Nearly every number is plain digits, perhaps with a point, that need no rounding and cannot overflow. */
static bool parse_plain(Text text, int decimals, int64_t *value) {
    enum { SAFE_DIGITS = 19 };
    uint64_t result = 0;
    size_t point = text.length;
    for (size_t i = 0; i < text.length; i++) {
        if (is_digit(text.bytes[i]))
            result = result * 10 + (uint64_t)(text.bytes[i] - '0');
        else if (text.bytes[i] == '.' && point == text.length)
            point = i;
        else
            return false;
    }
    size_t fraction = text_from(text, point + 1).length;
    if (!point || fraction > (size_t)decimals || point + (size_t)decimals > SAFE_DIGITS)
        return false;
    for (; fraction < (size_t)decimals; fraction++)
        result *= 10;
    if (result <= INT64_MAX)
        *value = (int64_t)result;
    return result <= INT64_MAX;
}

NumberStatus parse_scaled(Text text, int decimals, int64_t *value) {
    if (parse_plain(text, decimals, value))
        return NUMBER_OK;
    bool negative = take_sign(&text);
    Text whole = text_take_digits(&text), fraction = text_take(&text, ".") ? text_take_digits(&text) : NO_TEXT;
    int64_t exponent, digits = (int64_t)(whole.length + fraction.length);
    if (!digits || !take_exponent(&text, &exponent) || text.length)
        return NUMBER_INVALID;

    int64_t kept = (int64_t)whole.length + exponent + decimals;
    uint64_t result = 0;
    for (int64_t i = 0; i <= kept && (i < digits || result); i++) {
        size_t at = (size_t)i;
        int digit = i >= digits ? '0' : at < whole.length ? whole.bytes[at] : fraction.bytes[at - whole.length];
        if (i == kept)
            result += digit >= '5';
        else if (result > INT64_MAX / 10)
            return NUMBER_TOO_LARGE;
        else
            result = result * 10 + (uint64_t)(digit - '0');
    }
    if (result > INT64_MAX)
        return NUMBER_TOO_LARGE;
    *value = negative ? -(int64_t)result : (int64_t)result;
    return NUMBER_OK;
}

static inline bool parse_digits(Text text, unsigned base, uint64_t *value) {
    uint64_t result = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        unsigned digit = is_digit(c) ? (unsigned)(c - '0') : is_letter(c) ? (unsigned)((c | 0x20) - 'a' + 10) : base;
        if (digit >= base || __builtin_mul_overflow(result, base, &result) ||
            __builtin_add_overflow(result, digit, &result))
            return false;
    }
    *value = result;
    return text.length > 0;
}

bool parse_integer(Text text, int64_t *value) {
    bool negative = text_take(&text, "-");
    uint64_t size;
    if (!parse_digits(text, 10, &size) || size > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool parse_hexadecimal(Text text, uint64_t *value) {
    return parse_digits(text, 16, value);
}

bool parse_unsigned(Text text, uint64_t *value) {
    return text_take(&text, "0x") || text_take(&text, "0X") ? parse_digits(text, 16, value)
                                                            : parse_digits(text, 10, value);
}

bool parse_real(Text text, double *value) {
    char copy[400];
    int64_t billionths;
    /* Two exact doubles divide to the same value as strtod gives, in far less time. */
    if (parse_plain(text, 9, &billionths) && billionths < (1LL << 53)) {
        *value = (double)billionths / 1e9;
        return true;
    }
    if (text.length >= sizeof copy || parse_scaled(text, 0, &billionths) == NUMBER_INVALID)
        return false;
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    *value = strtod(copy, NULL); /* LC_NUMERIC is never set. */
    return isfinite(*value);
}

int64_t scale_time(int64_t value, int64_t numerator, int64_t denominator) {
    int64_t product; /* Wide division is slow, and the usual clocks tick in whole nanoseconds. */
    if (numerator % denominator == 0 && !__builtin_mul_overflow(value, numerator / denominator, &product))
        return product > TIME_LIMIT_NS ? NO_NUMBER : product;
    __extension__ __int128 scaled = ((__int128)value * numerator + denominator / 2) / denominator;
    return scaled > TIME_LIMIT_NS ? NO_NUMBER : (int64_t)scaled;
}

double in_digits(double value, int digits) {
    double unit = value == 0 ? 1 : pow(10, floor(log10(fabs(value))) + 1 - digits);
    return unit * round(value / unit);
}
