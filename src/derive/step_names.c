#include "derive/step_names.h"

static bool is_separator(char byte) {
    return byte && strchr(" _-#:=.,", byte);
}

static Text trim_separators(Text text) {
    while (text.length && is_separator(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

Text without_final_number(Text name) {
    Text stem = name;
    return text_take_last_digits(&stem).length && trim_separators(stem).length ? trim_separators(stem) : name;
}

static int64_t number_after(Text name, const char *key) {
    Text rest = text_from(name, text_find(name, key));
    int64_t number;
    return text_take(&rest, key) && parse_integer(text_take_digits(&rest), &number) ? number : NO_NUMBER;
}

/* step[DECODE bs=32], execute_context_1(888)_generation_0(0), or execute_new_1_cached_0. */
bool read_serving_step(Text name, Serving *serving) {
    *serving = (Serving){NULL, NO_NUMBER};
    if (text_take(&name, "step[")) {
        bool is_prefill = text_starts(name, "EXTEND") || text_starts(name, "PREFILL");
        serving->phase = is_prefill                    ? "prefill"
                         : text_starts(name, "DECODE") ? "decode"
                         : text_starts(name, "MIXED")  ? "mixed"
                                                       : NULL;
        serving->batch = number_after(name, "bs=");
        return name.length && name.bytes[0] >= 'A' && name.bytes[0] <= 'Z';
    }
    int64_t prefills = larger(number_after(name, "_context_"), number_after(name, "_new_"));
    int64_t decodes = larger(number_after(name, "_generation_"), number_after(name, "_cached_"));
    if (!text_starts(name, "execute_") || prefills == NO_NUMBER || decodes == NO_NUMBER)
        return false;
    serving->phase = prefills && decodes ? "mixed" : prefills ? "prefill" : "decode";
    serving->batch = prefills;
    add_to(&serving->batch, decodes);
    return true;
}

void add_step_name(Buffer *out, Text name) {
    Serving serving;
    if (read_serving_step(name, &serving)) {
        Text mode = text_before(name, text_find_byte(name, ']'));
        if (text_starts(name, "execute_"))
            buffer_printf(out, "execute (%s)", serving.phase);
        else
            buffer_printf(out, "%.*s]", (int)text_take_word(&mode).length, name.bytes);
        return;
    }
    size_t start = out->length;
    for (Text rest = name; rest.length;) {
        if (!text_take_digits(&rest).length) {
            buffer_add_byte(out, rest.bytes[0]);
            rest = text_from(rest, 1);
        } else if (!rest.length || is_separator(rest.bytes[0])) {
            out->length = start + trim_separators(text_from(buffer_text(out), start)).length;
        }
    }
    buffer_add(out, out->length == start ? TEXT("step") : NO_TEXT);
}

bool says_warm_up(Text name) {
    static const char *const spellings[] = {"warmup", "warm-up", "warm_up", "warm up"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_contains_ignoring_case(name, spellings[i]))
            return true;
    return false;
}
