// The names that are to blame for a change, each with the calls that lead to it.
import { button, element, sentence } from "#dom.js";
import { brief } from "#format.js";
/** @import { Row } from "#table.js" */

/** @typedef {{blame: string[], warnings: string[]}} Blame */

/** The sentence may have shortened these. @param {Row} row @param {((row: Row) => (() => void) | undefined) | undefined} finder */
function pathOf(row, finder) {
    const find = finder?.(row);
    const callers = /** @type {string[]} */ (row.path?.split(" > ") ?? []);
    return element("div", { class: "calls" },
        element("ol", { "aria-label": "Where it grew, outermost first" },
            ...callers.map((caller) => element("li", {}, brief(caller))),
            element("li", { class: "blamed" }, brief(row.name)),
            row.through && element("li", {}, brief(row.through))),
        find ? button("Show in the flame graph", find) : null);
}

/** @param {Blame} data @param {Row[]} rows @param {Parameters<typeof pathOf>[1]} [finder] */
export function blameOf(data, rows, finder) {
    return [
        data.blame[0]?.startsWith("1.") && element("h3", {}, "Most to blame"),
        ...data.blame.flatMap((text, at) => {
            const row = rows.find((each) => each.blame === at + 1);
            return [sentence(text), row ? pathOf(row, finder) : null];
        }),
        ...data.warnings.map((text) => sentence(text, "remark")),
    ];
}
