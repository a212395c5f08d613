// The page of one layer, or of a run of several ranks. It shows whichever sections there are.
import { gpuCard, histogramCard, pathBar } from "#charts.js";
import { element, figure, note, sentence } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount, duration, quantity, share } from "#format.js";
import { heatCard } from "#heat.js";
import { rowsOf, sortableTable, tableCard } from "#table.js";
import { timelineCard } from "#timeline.js";
/** @import { FlameData } from "#flame.js" */
/** @import { Opener, Row, TableData } from "#table.js" */
/** @import { TimelineData } from "#timeline.js" */

/**
 * @typedef {TableData & {key: string, isSentences: number}} Section
 * @typedef {{name: string, isRun: number, sections: Section[], timeline?: TimelineData, flames: FlameData[]}} Subject
 * @typedef {(key: string) => Row[]} RowsOf
 */

const NOT_TABLES = ["layers", "contents", "ops", "op_kernels", "path_categories", "rank_steps", "summary_page"];

/** @param {Row} about */
function describeLayer(about) {
    const labelled = ["run", "repeat", "rank", "target"].filter((key) => about[key] !== null).map((key) => `${key} ${about[key]}`);
    return element("p", { class: "quiet" }, [about.format, ...labelled, about.source].join(" \u00b7 "));
}

/** @param {Subject} subject @param {RowsOf} rows */
function opening(subject, rows) {
    const said = subject.sections.filter((section) => section.isSentences).flatMap(rowsOf).map((row) => row.message);
    return element("section", { class: "answer" }, ...said.map((text, place) => sentence(text, place ? "" : "lead")),
        rows("path_categories").length > 0 && pathBar(rows("path_categories")));
}

/** @param {RowsOf} rows */
function layerFigures(rows) {
    const figures = rows("headlines").filter((row) => row.value !== null).slice(0, 8).map((row) => figure(row.name, amount(row.value, row.unit), ""));
    const [[about], [stalls]] = ["layers", "stall_summary"].map(rows);
    const sum = (/** @type {string} */ column) => rows("gpu").reduce((total, row) => total + row[column], 0);
    if (rows("gpu").length) figures.push(figure("GPU idle", share(sum("idle_ns"), sum("span_ns")), ""), figure("launches", quantity(sum("launches")), ""));
    if (stalls?.stalls) figures.push(figure("stalls", quantity(stalls.stalls), stalls.totals_are ? "a lower bound" : ""), figure("longest", duration(stalls.max_ms * 1e6), ""));
    if (about.length_ns) figures.push(figure("capture length", duration(about.length_ns), ""));
    return element("div", { class: "figures" }, ...figures);
}

/** @param {Row[]} pairs @returns {Opener} */
function kernelsOfOps(pairs) {
    return (op) => {
        const kernels = pairs.filter((pair) => pair.op_name === op.op_name);
        return kernels.length ? sortableTable(["kernel_name", "launches", "gpu_ns"], kernels).node : null;
    };
}

/** @param {Subject} subject @param {RowsOf} rows */
function caveats(subject, rows) {
    const [has] = rows("contents");
    const [summary] = rows("summary_page");
    return [
        note(summary?.message),
        note(!subject.timeline && !summary && has?.events && `There is no timeline, since ${has.times ? "no work in it takes any time" : "the capture has no times"}.`),
        note(has?.idle > 0 && "The pictures leave out what is no work: idle threads, and a profiler's span of its own recording."),
    ];
}

/** @param {Subject} subject */
export function subjectPage(subject) {
    const section = (/** @type {string} */ key) => subject.sections.find((each) => each.key === key);
    const rows = (/** @type {string} */ key) => rowsOf(section(key));
    const histograms = subject.sections.filter((each) => each.key.endsWith("_histogram"));
    const tables = subject.sections.filter((each) =>
        !each.isSentences && !histograms.includes(each) && !NOT_TABLES.includes(each.key) && (subject.isRun || each.key !== "headlines"));
    const [ops, kernels, heat] = ["ops", "op_kernels", "rank_steps"].map(section);
    if (ops && kernels) ops.note = `Open an op to see its kernels.${kernels.more ? " Only those of the costliest ops fit on the page." : ""}`;
    return [
        !subject.isRun && describeLayer(rows("layers")[0]),
        opening(subject, rows),
        !subject.isRun && layerFigures(rows),
        heat && heatCard(heat),
        subject.timeline && timelineCard(subject.timeline, subject.name),
        ...caveats(subject, rows),
        section("gpu") && gpuCard(rows("gpu")),
        ops && tableCard(ops, { opener: kernelsOfOps(rows("op_kernels")) }),
        ...histograms.map(histogramCard),
        ...flameCards(subject.flames, false),
        ...tables.map((each) => tableCard(each)),
    ];
}
