// The page of one layer. It shows whichever sections the layer has.
import { gpuCard, histogramCard } from "#charts.js";
import { element, figure, note } from "#dom.js";
import { flameCards } from "#flame.js";
import { amount, duration, quantity, share } from "#format.js";
import { rowsOf, sortableTable, tableCard } from "#table.js";
import { timelineCard } from "#timeline.js";
/** @import { FlameData } from "#flame.js" */
/** @import { Opener, Row, TableData } from "#table.js" */
/** @import { TimelineData } from "#timeline.js" */

/**
 * @typedef {TableData & {key: string, layer: string}} Section
 * @typedef {{sections: Section[], timeline?: TimelineData, flames: FlameData[]}} LayerData
 */

/** @param {Row} about */
function describeLayer(about) {
    const labelled = ["run", "repeat", "rank", "target"].filter((key) => about[key] !== null).map((key) => `${key} ${about[key]}`);
    return element("p", { class: "quiet" }, [about.format, ...labelled, about.source].join(" \u00b7 "));
}

/** @param {(key: string) => Row[]} rows */
function layerFigures(rows) {
    const figures = rows("headlines").slice(0, 8).map((row) => figure(row.name, amount(row.value, row.unit), ""));
    const [about] = rows("layers");
    const [stalls] = rows("stall_summary");
    const sum = (/** @type {Row[]} */ some, /** @type {string} */ column) => some.reduce((total, row) => total + row[column], 0);
    if (rows("gpu").length) {
        figures.push(figure("GPU idle", share(sum(rows("gpu"), "idle_ns"), sum(rows("gpu"), "span_ns")), ""),
            figure("launches", quantity(sum(rows("gpu"), "launches")), ""));
    }
    if (stalls?.stalls) figures.push(figure("stalls", quantity(stalls.stalls), stalls.totals_are ? "a lower bound" : ""), figure("longest", amount(stalls.max_ms, "ms"), ""));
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

/** Each layer brings its own row of the table of ranks. @param {Section} section @param {LayerData[]} layers */
function withOtherRanks(section, layers) {
    if (section.key !== "ranks") return section;
    const [run, repeat] = section.rows[0];
    const all = layers.flatMap((layer) => layer.sections.filter((each) => each.key === "ranks").flatMap((each) => each.rows));
    return { ...section, rows: all.filter((row) => row[0] === run && row[1] === repeat) };
}

/** @param {LayerData} layer @param {LayerData[]} layers */
export function layerPage(layer, layers) {
    const section = (/** @type {string} */ key) => layer.sections.find((each) => each.key === key);
    const rows = (/** @type {string} */ key) => rowsOf(section(key));
    const histograms = layer.sections.filter((each) => each.key.endsWith("_histogram"));
    const tables = layer.sections.filter((each) => !histograms.includes(each) && !["verdict", "step_time", "layers", "contents", "headlines", "ops", "op_kernels"].includes(each.key));
    const ops = section("ops");
    const kernels = section("op_kernels");
    if (ops && kernels) ops.note = `Open an op to see its kernels.${kernels.more ? " Only those of the costliest ops fit on the page." : ""}`;
    return [
        describeLayer(rows("layers")[0]),
        ...rows("verdict").map((row) => element("p", {}, row.place === 0 ? element("strong", {}, row.message) : row.message)),
        layerFigures(rows),
        layer.timeline && timelineCard(layer.timeline),
        section("gpu") && gpuCard(rows("gpu")),
        ops && tableCard(ops, kernelsOfOps(rows("op_kernels"))),
        ...histograms.map(histogramCard),
        ...flameCards(layer.flames, false),
        ...tables.map((each) => tableCard(withOtherRanks(each, layers))),
        note(rows("contents")[0].idle > 0 && "The pictures leave out what is no work: idle threads, and a profiler's span of its own recording.") ?? undefined,
    ];
}
