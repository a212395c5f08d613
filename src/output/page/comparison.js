// The page of a comparison.
import { blameOf } from "#blame.js";
import { card, element, figure, note, sentence } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount, brief, clamp, quantity, signedAmount, signedPercent } from "#format.js";
import { rowsOf, sortableTable, tableCard } from "#table.js";
import { withTip } from "#tips.js";
/** @import { Blame } from "#blame.js" */
/** @import { FlameData } from "#flame.js" */
/** @import { Row, TableData } from "#table.js" */

/**
 * @typedef {{name: string, unit: string, delta: number, why: string | null}} Lead
 * @typedef {{title: string, unit: string, base: number, new: number, delta: number, lead?: Lead, others: number, rest: number, steps: Row[]}} Waterfall
 * @typedef {{outcome: string, gate: string, baseSide: string, newSide: string, tested: number, devices: number, waterfall?: Waterfall}} Findings
 * @typedef {TableData & Blame & Findings & {titles: Record<string, string>, flames: FlameData[]}} ComparisonData
 */

const CHANGES_OF_A_KIND = 8;

/** The other columns are only for drawing. The raw p is in CSV and JSON. */
const LAST_SHOWN_COLUMN = "new_count";

/** @param {Row} row */
function verdictLabel(row) {
    const mark = { slower: "\u25b2 ", faster: "\u25bc " }[String(row.look)] ?? "";
    return element("span", { class: row.look }, `${mark}${row.percent === null || row.look === "moved" ? "" : `${signedPercent(row.percent)} `}${row.verdict}`);
}

/** @param {Row} row */
function describeChange(row) {
    return [
        row.name,
        `${amount(row.base, row.unit)} \u2192 ${amount(row.new, row.unit)}, count ${quantity(row.base_count)} \u2192 ${quantity(row.new_count)}`,
        row.base_total !== null && `its total, on average: ${amount(row.base_total, row.unit)} \u2192 ${amount(row.new_total, row.unit)}`,
        row.ci_low !== null && `95% interval ${signedPercent(row.ci_low)} to ${signedPercent(row.ci_high)}, adjusted p ${row.p_adjusted.toPrecision(2)}`,
        row.cause,
        row.structure,
    ].filter(Boolean).join("\n");
}

/** @param {string} look @param {number[]} ends In percent of the width. */
function bar(look, ends) {
    return element("div", { class: look, style: `left: ${Math.min(...ends)}%; width: ${Math.abs(ends[1] - ends[0])}%` });
}

/** @param {Row} row @param {number} reach The delta at either edge. */
function changeBar(row, reach) {
    const at = (/** @type {number} */ delta) => 50 + 50 * clamp(delta / reach, -1, 1);
    const [low, high] = [row.delta_low, row.delta_high];
    const whisker = row.ci_low !== null && bar(`interval${low < -reach ? " cut-low" : ""}${high > reach ? " cut-high" : ""}`, [at(low), at(high)]);
    const line = element("div", { class: "change", tabindex: 0 }, element("span", {}, brief(row.name)),
        element("div", { class: `plot centred ${row.look}` }, bar("delta", [50, at(row.delta)]), whisker),
        element("span", {}, `${signedAmount(row.delta, row.unit)} `, verdictLabel(row)));
    return withTip(line, () => describeChange(row));
}

/** @param {Row[]} rows @param {Record<string, string>} titles Of the kinds, in their order. */
function changesCard(rows, titles) {
    const moved = rows.filter((row) => row.delta && !row.is_echo);
    const hasNames = moved.some((row) => row.kind !== "headline");
    const groups = Object.entries(titles).filter(([kind]) => kind !== "headline" || !hasNames).flatMap(([kind, title]) => {
        const shown = moved.filter((row) => row.kind === kind).slice(0, CHANGES_OF_A_KIND);
        const reachOf = (/** @type {string} */ unit) => {
            const alike = shown.filter((row) => row.unit === unit);
            const largest = Math.max(...alike.map((row) => Math.abs(row.delta)));
            return Math.min(4 * largest, Math.max(largest, ...alike.flatMap((row) => [row.delta_low, row.delta_high]).map(Math.abs)));
        };
        return shown.length ? [element("h3", {}, title), ...shown.map((row) => changeBar(row, reachOf(row.unit)))] : [];
    });
    return card("Largest changes", [], ...groups, note(groups.length
        ? "Right of the line is more. Each group has its own scale. Whiskers are 95% confidence intervals, and end in an arrow where they are cut."
        : "Nothing differs."));
}

/** Each bar starts where the one above it ended, and the last is their sum. @param {Waterfall} data */
function waterfallOf(data) {
    const rest = { name: `the other ${quantity(data.others)}`, delta: data.rest };
    let level = 0;
    /** @type {Row[]} */
    const steps = [...data.steps, ...(data.others ? [rest] : [])].map((step) => ({ ...step, ends: [level, (level += step.delta)] }));
    const { lead } = data;
    steps.push({ name: lead && !lead.why ? `= the change in ${lead.name}` : "= the sum of these", delta: data.delta, ends: [0, data.delta], isSum: true });
    const levels = steps.flatMap((step) => step.ends);
    const [low, high] = [Math.min(...levels), Math.max(...levels)];
    const lines = steps.map((step) => withTip(element("div", { class: `step${step.isSum ? " sum" : ""}`, tabindex: 0 },
        element("span", {}, brief(step.name)),
        element("div", { class: `plot ${step.delta > 0 ? "slower" : "faster"}` }, bar("delta", step.ends.map((/** @type {number} */ end) => (100 * (end - low)) / (high - low)))),
        element("span", {}, signedAmount(step.delta, data.unit))), () => step.name));
    return element("div", { class: "waterfall" }, element("h3", {}, `${data.title}: from ${amount(data.base, data.unit)} to ${amount(data.new, data.unit)}`), ...lines,
        note(lead?.why ? `That is not the ${signedAmount(lead.delta, lead.unit)} of ${lead.name} above. ${lead.why}` : null));
}

/** @param {Row[]} moves */
function movesCard(moves) {
    const rows = moves.map((row) => ({ ...row, from: row.moved_from, to: row.moved_to ?? row.name }));
    return card("What moved", [], sortableTable(["name", "from", "to", "verdict", "base", "new", "percent", "kind"], rows).node,
        note("A cost that was renamed, inlined, compiled or moved to another thread is judged together with the one that it came from."));
}

/** @param {ComparisonData} data @param {ReturnType<typeof blameOf>} blame */
function opening(data, blame) {
    return element("section", { class: "answer" },
        sentence(data.outcome, "lead"), sentence(data.gate, `gate ${data.gate.startsWith("FAILED") ? "slower" : ""}`), ...blame,
        data.waterfall ? waterfallOf(data.waterfall) : null,
        note(`The base is ${data.baseSide}, and every change is from it to ${data.newSide}. ` + (data.tested
            ? "\u201cUnclear\u201d means that the repeats are too few or too noisy to tell a change from chance, not that there is none."
            : "Without repeats on both sides every change is \u201cuntested\u201d. With them, one that chance could explain is \u201cunclear\u201d.")));
}

/** @param {ComparisonData} data */
export function comparisonPage(data) {
    const rows = rowsOf(data);
    const headlines = rows.filter((row) => row.kind === "headline").map((row) => {
        const detail = element("div", {}, verdictLabel(row), element("div", { class: "note" }, `was ${amount(row.base, row.unit)}`,
            row.ci_low !== null && `; 95% interval ${signedPercent(row.ci_low)} to ${signedPercent(row.ci_high)}`,
            data.devices > 1 && /^GPU (busy time|span)$/.test(row.name) && `; summed over ${data.devices} GPUs`));
        return figure(row.name, amount(row.new, row.unit), detail);
    });
    const flames = rows.some((row) => row.kind !== "headline") ? flameCards(data.flames, true) : [];
    const moves = rows.filter((row) => row.is_move);
    /** @param {Row} row */
    function finder(row) {
        // A GPU's graph comes before the CPU's, and both have the ops.
        const flame = (/kernel|gpu/.test(row.kind) ? flames : [...flames].reverse()).find((each) => each.names.includes(row.name));
        return flame && (() => flame.show(row.name));
    }
    const meaning = "A row's figures are those that its verdict rests on. Where that is not the mean of the totals, base total and new total give those.";
    return [
        opening(data, blameOf(data, rows, finder)),
        element("div", { class: "figures" }, ...headlines),
        moves.length > 0 && movesCard(moves),
        changesCard(rows, data.titles),
        ...flames.map((flame) => flame.node),
        tableCard({ ...data, title: "All changes", note: meaning }, { columns: data.columns.slice(0, data.columns.indexOf(LAST_SHOWN_COLUMN) + 1) }),
    ];
}
