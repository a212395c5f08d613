// The page of one layer, or of a run of several ranks. It shows whichever sections there are.
import { gpuCard, histogramCard, pathBar } from "#bars.js";
import { element, figure, note, sentence } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount } from "#format.js";
import { heatCard } from "#heat.js";
import { memoryCard } from "#memory.js";
import { rooflineCard } from "#roofline.js";
import { rowsOf, sortableTable, tableCard } from "#table.js";
import { timelineCard } from "#timeline.js";
/** @import { FlameData } from "#flame.js" */
/** @import { Opener, Row, TableData } from "#table.js" */
/** @import { TimelineData } from "#timeline.js" */

/**
 * @typedef {TableData & {key: string, isSentences: number, isLead: number}} Section
 * @typedef {{name: string, isRun: number, sections: Section[], timeline?: TimelineData, flames: FlameData[]}} Subject
 * @typedef {(key: string) => Row[]} RowsOf
 */

const NOT_TABLES = ["layers", "contents", "ops", "op_kernels", "path_categories", "rank_steps", "rank_layers", "summary_page", "figures", "gpu_parts",
    "roofline", "memory_levels", "memory_parts"];

/** @param {Row} about */
function describeLayer(about) {
    const labelled = ["run", "repeat", "rank", "target"].filter((key) => about[key] !== null).map((key) => `${key} ${about[key]}`);
    return element("p", { class: "quiet" }, [about.format, ...labelled, about.source].join(" \u00b7 "));
}

/** @param {Row} finding */
function findingOf(finding) {
    return element("div", { class: "finding" }, sentence(finding.message),
        element("div", { class: "gauge", style: `--share: ${finding.percent}%` }), note(`Evidence: the view ${finding.evidence}`));
}

/** What to change comes first, under the sentence that says how long it all takes. @param {Subject} subject @param {RowsOf} rows */
function opening(subject, rows) {
    const sections = subject.sections.filter((section) => section.isSentences && section.key !== "findings");
    const [leads, others] = [1, 0].map((isLead) => sections.filter((section) => section.isLead === isLead).flatMap(rowsOf).map((row) => row.message));
    return element("section", { class: "answer" }, ...leads.map((text, place) => sentence(text, place ? "" : "lead")),
        ...rows("findings").map(findingOf), ...others.map((text) => sentence(text)),
        rows("path_categories").length > 0 && pathBar(rows("path_categories")));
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

/** @param {Subject} subject @param {(layer: string) => string | undefined} linkTo */
export function subjectPage(subject, linkTo) {
    const section = (/** @type {string} */ key) => subject.sections.find((each) => each.key === key);
    const rows = (/** @type {string} */ key) => rowsOf(section(key));
    const histograms = subject.sections.filter((each) => each.key.endsWith("_histogram"));
    const tables = subject.sections.filter((each) => !each.isSentences && !histograms.includes(each) && !NOT_TABLES.includes(each.key));
    const [ops, kernels, heat, roofline] = ["ops", "op_kernels", "rank_steps", "roofline"].map(section);
    if (ops && kernels) ops.note = `Open an op to see its kernels.${kernels.more ? " Only those of the costliest ops fit on the page." : ""}`;
    return [
        !subject.isRun && describeLayer(rows("layers")[0]),
        opening(subject, rows),
        !subject.isRun && element("div", { class: "figures" }, ...rows("figures").map((row) => figure(row.name, amount(row.value, row.unit), row.remark ?? ""))),
        heat && heatCard(heat, rows("rank_layers"), linkTo),
        subject.timeline && timelineCard(subject.timeline, subject.name),
        ...caveats(subject, rows),
        section("gpu_parts") && gpuCard(rows("gpu_parts")),
        ops && tableCard(ops, { opener: kernelsOfOps(rows("op_kernels")) }),
        roofline ? rooflineCard(roofline) : note(Boolean(section("gpu") && ops) && "There is no roofline, since no op's arithmetic is known. In PyTorch, record with record_shapes=True."),
        section("memory_levels") && memoryCard(rows("memory"), rows("memory_levels"), rows("memory_parts")),
        ...histograms.map(histogramCard),
        ...flameCards(subject.flames, false).map((flame) => flame.node),
        ...tables.map((each) => tableCard(each)),
    ];
}
