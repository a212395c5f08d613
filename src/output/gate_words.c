#include "output/gate_words.h"

#include "output/comparison_words.h"

static void add_doubt(Buffer *out, Style style, const Comparison *comparison) {
    const Gate *gate = &comparison->gate;
    double limit = comparison->options.fail_above;
    if (comparison->versions.cause.length) {
        buffer_add(out, buffer_text(&comparison->versions.cause));
        return;
    }
    if (comparison->is_blind) {
        buffer_add_string(out, "windows of one length are no evidence of speed.");
        return;
    }
    if (!gate->reason) {
        buffer_printf(
            out, "no difference is above %g%%, but one capture cannot show the noise. Five repeats a side is good.",
            limit);
        return;
    }
    add_name(out, style, change_name(comparison, gate->reason));
    if (isnan(gate->smallest_visible)) {
        buffer_printf(out,
                      " shows in %u of %u repeats, and has no base to be measured against. More repeats would tell.",
                      gate->reason->present[NEW], comparison->sides[NEW].repeats);
        return;
    }
    buffer_printf(
        out,
        " could be %s by up to %.1f%%, against a limit of %g%%. The smallest change that these repeats could show is about %.1f%%",
        worse_or_better(comparison, gate->reason, true),
        fmax(gate->reason->tests[TOTAL].ci_high, mean_percent(&gate->reason->tests[TOTAL])), limit,
        gate->smallest_visible);
    if (!isnan(gate->more_repeats))
        buffer_printf(out, "; seeing %g%% takes about %.0f more repeat%s a side", limit, gate->more_repeats,
                      gate->more_repeats > 1 ? "s" : "");
    buffer_add_byte(out, '.');
}

void add_gate(Buffer *out, Style style, const Comparison *comparison) {
    const Gate *gate = &comparison->gate;
    double limit = comparison->options.fail_above;
    if (gate->outcome == GATE_PASSED) {
        buffer_printf(out, "Passed: nothing was found slower by more than %g%%.", limit);
    } else if (gate->outcome == GATE_INCONCLUSIVE) {
        buffer_add_string(out, "Inconclusive: ");
        add_doubt(out, style, comparison);
    } else if (gate->outcome == GATE_FAILED) {
        buffer_printf(out, "FAILED: --fail-above %g tripped by %u change%s, such as the %s ", limit, gate->failures,
                      gate->failures == 1 ? "" : "s", comparison->kinds.items[gate->reason->kind].name);
        add_name(out, style, change_name(comparison, gate->reason));
        buffer_add_byte(out, '.');
    }
}
