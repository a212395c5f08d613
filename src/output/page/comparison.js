// The page of a comparison.
import { card, element, figure, note, sentence } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount, brief, quantity, signedAmount, signedPercent } from "#format.js";
import { rowsOf, tableCard } from "#table.js";
import { withTip } from "#tips.js";
/** @import { FlameData } from "#flame.js" */
/** @import { Row, TableData } from "#table.js" */

/**
 * @typedef {{blame: string[], warnings: string[]}} Blame
 * @typedef {{title: string, unit: string, base: number, new: number, others: number, rest: number, steps: Row[]}} Waterfall
 * @typedef {{outcome: string, gate: string, baseSide: string, newSide: string, tested: number, waterfall?: Waterfall}} Findings
 * @typedef {TableData & Blame & Findings & {titles: Record<string, string>, flames: FlameData[]}} ComparisonData
 */

const CHANGES_OF_A_KIND = 8;

/** What a reader wants first stands first. The raw p is in CSV and JSON. */
const COLUMNS = "name verdict percent base new delta kind blame through path moved_from structure cause replaces basis ci_low ci_high p_adjusted base_count new_count".split(" ");

/** @param {Blame} data */
export function blameOf(data) {
    return [
        data.blame[0]?.startsWith("1.") && element("h3", {}, "Most to blame"),
        ...data.blame.map((text) => sentence(text)),
        ...data.warnings.map((text) => sentence(text, "remark")),
    ];
}

/** @param {Row} row */
function verdictLabel(row) {
    const mark = { slower: "\u25b2 ", faster: "\u25bc " }[String(row.verdict)] ?? "";
    // A few slow calls can move a total against what the typical call did, and the verdict is then about the latter.
    const isAgainstTotal = mark && row.basis === "typical" && row.delta > 0 !== (row.verdict === "slower") && row.base_typical > 0;
    const percent = isAgainstTotal ? `, typically ${signedPercent(100 * (row.new_typical / row.base_typical - 1))}`
        : row.percent === null || row.verdict === "removed" || row.verdict === "moved" || row.basis === "own" ? "" : ` ${signedPercent(row.percent)}`;
    const word = (row.unit === "bytes" && { slower: "larger", faster: "smaller" }[String(row.verdict)]) || row.verdict;
    return element("span", { class: row.verdict }, `${mark}${word}${percent}${row.fails ? ", fails" : ""}`);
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

/** @param {string} look @param {number[]} ends In percent of the width. */
function bar(look, ends) {
    return element("div", { class: look, style: `left: ${Math.min(...ends)}%; width: ${Math.abs(ends[1] - ends[0])}%` });
}

/** @param {Row} row @param {number} reach The delta at either edge. */
function changeBar(row, reach) {
    const at = (/** @type {number} */ delta) => 50 + 50 * Math.max(-1, Math.min(1, delta / reach));
    const [low, high] = intervalOf(row);
    const whisker = row.ci_low !== null && bar(`interval${low < -reach ? " cut-low" : ""}${high > reach ? " cut-high" : ""}`, [at(low), at(high)]);
    const line = element("div", { class: "change", tabindex: 0 }, element("span", {}, brief(row.name)),
        element("div", { class: `plot centred ${row.verdict}` }, bar("delta", [50, at(row.delta)]), whisker),
        element("span", {}, `${signedAmount(row.delta, row.unit)} `, verdictLabel(row)));
    return withTip(line, () => describeChange(row));
}

/** @param {Row[]} rows @param {Record<string, string>} titles Of the kinds, in their order. */
function changesCard(rows, titles) {
    const ops = new Set(rows.filter((row) => row.kind === "op_cpu").map((row) => row.name));
    const moved = rows.filter((row) => row.delta && !(row.kind === "interval" && ops.has(row.name)));
    const hasNames = moved.some((row) => row.kind !== "headline");
    const groups = Object.entries(titles).filter(([kind]) => kind !== "headline" || !hasNames).flatMap(([kind, title]) => {
        const shown = moved.filter((row) => row.kind === kind).slice(0, CHANGES_OF_A_KIND);
        const reachOf = (/** @type {string} */ unit) => {
            const alike = shown.filter((row) => row.unit === unit);
            const largest = Math.max(...alike.map((row) => Math.abs(row.delta)));
            return Math.min(4 * largest, Math.max(largest, ...alike.flatMap(intervalOf).map(Math.abs)));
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
    steps.push({ name: "= the whole change", delta: data.new - data.base, ends: [0, data.new - data.base], isSum: true });
    const levels = steps.flatMap((step) => step.ends);
    const [low, high] = [Math.min(...levels), Math.max(...levels)];
    const lines = steps.map((step) => withTip(element("div", { class: `step${step.isSum ? " sum" : ""}`, tabindex: 0 },
        element("span", {}, brief(step.name)),
        element("div", { class: `plot ${step.delta > 0 ? "slower" : "faster"}` }, bar("delta", step.ends.map((/** @type {number} */ end) => (100 * (end - low)) / (high - low)))),
        element("span", {}, signedAmount(step.delta, data.unit))), () => step.name));
    return element("div", { class: "waterfall" }, element("h3", {}, `${data.title}: from ${amount(data.base, data.unit)} to ${amount(data.new, data.unit)}`), ...lines);
}

/** @param {ComparisonData} data */
function opening(data) {
    return element("section", { class: "answer" },
        sentence(data.outcome, "lead"), sentence(data.gate, `gate ${data.gate.startsWith("FAILED") ? "slower" : ""}`), ...blameOf(data),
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
            row.ci_low !== null && `; 95% interval ${signedPercent(row.ci_low)} to ${signedPercent(row.ci_high)}`));
        return figure(row.name, amount(row.new, row.unit), detail);
    });
    return [
        opening(data),
        element("div", { class: "figures" }, ...headlines),
        changesCard(rows, data.titles),
        ...(rows.some((row) => row.kind !== "headline") ? flameCards(data.flames, true) : []),
        tableCard({ ...data, title: "All changes" }, { columns: COLUMNS }),
    ];
}
