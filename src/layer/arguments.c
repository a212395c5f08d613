#include "layer/arguments.h"

#include <stdio.h>

#include "base/json.h"
#include "base/json_shapes.h"
#include "base/utf8.h"
#include "layer/secrets.h"

bool fits_argument_hole(Text number) {
    size_t length = number.length;
    return length <= MOST_SLOT_DIGITS && length && text_take_digits(&number).length == length;
}

bool likely_varies(Text number) {
    return number.length >= FEWEST_LONG_DIGITS;
}

static Index add_template(Layer *layer, Text template) {
    Index set = intern(&layer->argument_templates, template);
    if (set == layer->argument_sets.count)
        PUSH(layer->argument_sets, (ArgumentSet){0});
    return set;
}

static Index intern_template(Layer *layer, Text template) {
    Index set = interner_find(&layer->argument_templates, template);
    if (set != NO_INDEX)
        return set;
    Buffer valid = {0}, cleaned = {0};
    if (!utf8_is_valid(template)) {
        utf8_add_valid(&valid, template);
        template = buffer_text(&valid);
        layer_note(layer, NOTE_INVALID_TEXT, NO_TEXT);
    }
    set = add_template(layer, json_without_secrets(template, &cleaned));
    buffer_free(&valid);
    buffer_free(&cleaned);
    return set;
}

Arguments layer_arguments(Layer *layer, Text template, Text values) {
    if (!template.length || text_is(template, "{}"))
        return NO_ARGUMENTS;
    return layer_arguments_in_set(layer, intern_template(layer, template), values);
}

Arguments layer_arguments_in_set(Layer *layer, Index set, Text values) {
    Arguments arguments = {set, 0};
    if (values.length) {
        Buffer *all = &layer->argument_values;
        arguments.values = (uint32_t)all->length + 1;
        buffer_add_byte(all, '[');
        buffer_add(all, text_before(values, values.length - 1));
        buffer_add(all, TEXT("]\0"));
    }
    return arguments;
}

Text layer_argument_values(const Layer *layer, Arguments arguments) {
    return text_of(arguments.values ? layer->argument_values.bytes + arguments.values - 1 : NULL);
}

static void add_filled(const Layer *layer, Arguments arguments, Buffer *out) {
    Text template = interner_key(&layer->argument_templates, arguments.set);
    Text values = layer_argument_values(layer, arguments);
    while (template.length) {
        buffer_add(out, text_take_until(&template, ARGUMENT_HOLE));
        values = text_from(values, 1);
        buffer_add(out, text_take_digits(&values));
    }
}

static Text key_of(Text member) {
    return text_before(member, text_find(member, "\":"));
}

Arguments layer_join_arguments(Layer *layer, Arguments first, Arguments second) {
    if (first.set == NO_INDEX || second.set == NO_INDEX)
        return first.set == NO_INDEX ? second : first;
    Buffer earlier = {0}, rest = {0}, joined = {0};
    Interner later_keys = {0};
    add_filled(layer, first, &earlier);
    add_filled(layer, second, &rest);
    for (Text members = text_from(buffer_text(&rest), 1); members.length;)
        intern(&later_keys, key_of(json_take_value(&members)));
    buffer_add_byte(&joined, '{');
    for (Text members = text_from(buffer_text(&earlier), 1); members.length;) {
        Text member = json_take_value(&members);
        if (interner_find(&later_keys, key_of(member)) != NO_INDEX)
            continue;
        buffer_add(&joined, member);
        buffer_add_byte(&joined, ',');
    }
    buffer_add(&joined, text_from(buffer_text(&rest), 1));
    interner_free(&later_keys);
    buffer_free(&earlier);

    Arguments both = layer_arguments(layer, buffer_text(&joined), NO_TEXT);
    layer->argument_sets.items[both.set] = layer->argument_sets.items[first.set];
    buffer_free(&joined);
    buffer_free(&rest);
    return both;
}

static Text member_of(Text object, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    Text rest = text_from(object, text_find(object, quoted));
    return text_take(&rest, quoted) ? json_take_value(&rest) : NO_TEXT;
}

Text layer_shared_argument(const Layer *layer, Index set, const char *key) {
    return set == NO_INDEX ? NO_TEXT : member_of(interner_key(&layer->argument_templates, set), key);
}

Text layer_argument(const Layer *layer, Arguments arguments, const char *key, Buffer *scratch) {
    scratch->length = 0;
    if (arguments.set != NO_INDEX)
        add_filled(layer, arguments, scratch);
    return text_inside(member_of(buffer_text(scratch), key), "\"", "\"");
}

int64_t layer_integer_argument(const Layer *layer, Arguments arguments, const char *key) {
    int64_t value = NO_NUMBER;
    Buffer scratch = {0};
    parse_integer(layer_argument(layer, arguments, key, &scratch), &value);
    buffer_free(&scratch);
    return value;
}

void add_format_of_template(Buffer *out, Text template) {
    for (size_t i = 0; i < template.length; i++) {
        char c = template.bytes[i];
        if (c == '%' || c == ARGUMENT_HOLE)
            buffer_add_string(out, c == '%' ? "%%" : "%d");
        else
            buffer_add_byte(out, c);
    }
}

void layer_argument_format(const Layer *layer, Index set, Buffer *out) {
    add_format_of_template(out, interner_key(&layer->argument_templates, set));
}

void add_filled_format(Buffer *out, Text format, Text values) {
    while (format.length) {
        buffer_add(out, text_take_until(&format, '%'));
        if (text_take(&format, "d")) {
            values = text_from(values, 1);
            Text digits = text_take_digits(&values);
            buffer_add(out, digits.length ? digits : TEXT("0"));
        } else if (text_take(&format, "%")) {
            buffer_add_byte(out, '%');
        }
    }
}

void add_template_of_format(Buffer *out, Text format) {
    while (format.length) {
        buffer_add(out, text_take_until(&format, '%'));
        if (format.length)
            buffer_add_byte(out, format.bytes[0] == '%' ? '%' : ARGUMENT_HOLE);
        format = text_from(format, 1);
    }
}

/* It is not cleaned, since stored sets must stay distinct. */
Index layer_argument_set_from_format(Layer *layer, Text format) {
    Buffer template = {0}, valid = {0};
    add_template_of_format(&template, format);
    utf8_add_valid(&valid, buffer_text(&template));
    Index set = add_template(layer, buffer_text(&valid));
    buffer_free(&valid);
    buffer_free(&template);
    return set;
}

uint32_t layer_keep_argument_values(Layer *layer, Text json) {
    if (!json.length)
        return 0;
    uint32_t offset = (uint32_t)layer->argument_values.length + 1;
    buffer_add(&layer->argument_values, json);
    buffer_add_byte(&layer->argument_values, '\0');
    return offset;
}
