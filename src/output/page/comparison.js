// The page of a comparison.
import { card, element, figure, note, withTip } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount, brief, quantity, signed, signedPercent } from "#format.js";
import { rowsOf, tableCard } from "#table.js";
/** @import { FlameData } from "#flame.js" */
/** @import { Row, TableData } from "#table.js" */

/** @typedef {TableData & {findings: string[], remarks: string[], titles: Record<string, string>, flames: FlameData[]}} ComparisonData */

const CHANGES_OF_A_KIND = 8;

/** @param {Row} row */
function verdictLabel(row) {
    const mark = { slower: "\u25b2 ", faster: "\u25bc " }[String(row.verdict)] ?? "";
    const percent = row.percent === null || row.verdict === "removed" ? "" : ` ${signedPercent(row.percent)}`;
    return element("span", { class: row.verdict }, `${mark}${row.verdict}${percent}${row.fails ? ", fails" : ""}`);
}

/** The confidence interval in the row's own unit. @param {Row} row */
function intervalOf(row) {
    return row.ci_low === null ? [] : [row.ci_low, row.ci_high].map((percent) => (row.base * percent) / 100);
}

/** @param {Row} row */
function describeChange(row) {
    return [
        row.name,
        `${amount(row.base, row.unit)} \u2192 ${amount(row.new, row.unit)}, count ${quantity(row.base_count)} \u2192 ${quantity(row.new_count)}`,
        row.ci_low !== null && `95% interval ${signedPercent(row.ci_low)} to ${signedPercent(row.ci_high)}, adjusted p ${row.p_adjusted.toPrecision(2)}`,
        row.cause,
        row.structure,
    ].filter(Boolean).join("\n");
}

/** @param {Row} row @param {number} reach The delta at either edge. */
function changeBar(row, reach) {
    const at = (/** @type {number} */ delta) => 50 + 50 * Math.max(-1, Math.min(1, delta / reach));
    const span = (/** @type {string} */ look, /** @type {number[]} */ ends) =>
        element("div", { class: look, style: `left: ${at(Math.min(...ends))}%; width: ${Math.abs(at(ends[1]) - at(ends[0]))}%` });
    const plot = element("div", { class: `plot ${row.verdict}` }, span("delta", [0, row.delta]), row.ci_low !== null && span("interval", intervalOf(row)));
    const line = element("div", { class: "change", tabindex: 0 }, element("span", {}, brief(row.name)), plot,
        element("span", {}, `${signed(row.delta, amount(row.delta, row.unit))} `, verdictLabel(row)));
    return withTip(line, () => describeChange(row));
}

/** @param {Row[]} rows @param {Record<string, string>} titles Of the kinds, in their order. */
function changesCard(rows, titles) {
    const ops = new Set(rows.filter((row) => row.kind === "op_cpu").map((row) => row.name));
    const groups = Object.entries(titles).filter(([kind]) => kind !== "headline").flatMap(([kind, title]) => {
        const shown = rows.filter((row) => row.kind === kind && row.delta && !(kind === "interval" && ops.has(row.name))).slice(0, CHANGES_OF_A_KIND);
        const largest = Math.max(...shown.map((row) => Math.abs(row.delta)));
        const reach = Math.min(2 * largest, Math.max(largest, ...shown.flatMap(intervalOf).map(Math.abs)));
        return shown.length ? [element("h3", {}, title), ...shown.map((row) => changeBar(row, reach))] : [];
    });
    return card("Largest changes", [], ...groups,
        note(groups.length ? "Right of the line is slower. Each group has its own scale, and whiskers are 95% confidence intervals." : "Nothing differs."));
}

/** @param {ComparisonData} data */
export function comparisonPage(data) {
    const rows = rowsOf(data);
    const headlines = rows.filter((row) => row.kind === "headline").map((row) => {
        const detail = element("div", {}, verdictLabel(row), element("div", { class: "note" }, `was ${amount(row.base, row.unit)}`,
            row.ci_low !== null && `; 95% interval ${signedPercent(row.ci_low)} to ${signedPercent(row.ci_high)}`));
        return figure(row.name, amount(row.new, row.unit), detail);
    });
    return [
        ...data.findings.map((finding) => element("p", {}, finding)),

        element("div", { class: "figures" }, ...headlines),
        ...data.remarks.map((remark) => element("p", { class: "remark" }, remark)),
        changesCard(rows, data.titles),
        ...flameCards(data.flames, true),
        tableCard({ ...data, title: "All changes" }),
    ];
}
