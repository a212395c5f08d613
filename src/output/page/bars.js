// The critical path and a GPU's time as bars, and histograms.
import { axis } from "#chart.js";
import { PATH_COLOURS } from "#colours.js";
import { card, element, legend, note } from "#dom.js";
import { duration, percent, quantity } from "#format.js";
import { rowsOf } from "#table.js";
import { withTip } from "#tips.js";
/** @import { Row, TableData } from "#table.js" */

const HISTOGRAM_BINS = 40;

/** @type {Record<string, string>} */
const PART_COLOURS = {
    ...PATH_COLOURS,
    "compute and communication": `repeating-linear-gradient(90deg, ${PATH_COLOURS.compute} 0 3px, ${PATH_COLOURS.communication} 3px 6px)`,
    idle: "var(--line)",
};

/** @param {{colour: string, percent: number, label: string}[]} parts */
export function splitBar(parts) {
    return parts.length ? [
        element("div", { class: "split" }, ...parts.map((part) => withTip(element("div", { style: `flex: ${part.percent}; background: ${part.colour}` }), () => part.label))),
        legend(parts.map((part) => [part.colour, part.label])),
    ] : [];
}

/** @param {Row[]} rows @param {string} column That names them. */
function timeBar(rows, column) {
    return splitBar(rows.filter((row) => row.duration_ns > 0).map((row) =>
        ({ colour: PART_COLOURS[row[column]], percent: row.percent, label: `${row[column]} ${percent(row.percent)} (${duration(row.duration_ns)})` })));
}

/** @param {Row[]} categories */
export function pathBar(categories) {
    return element("div", { class: "path" }, element("h3", {}, `The critical path, ${duration(categories[0].whole_ns)}: only time on it is worth saving`),
        ...timeBar(categories, "category"));
}

/** @param {Row[]} parts */
export function gpuCard(parts) {
    const devices = [...new Set(parts.map((part) => part.device))];
    return card("Where the GPU's time goes", [],
        ...devices.slice(0, 16).map((device) => element("div", {}, element("h3", {}, `Device ${device ?? "?"}`), ...timeBar(parts.filter((part) => part.device === device), "part"))),
        note("From the first launch's start to the last one's end. Memory is the time when only copies and memsets ran."),
        note(devices.length > 16 && `These are the first 16 of ${devices.length} devices.`));
}

/** Bins widen geometrically, since such times have long tails. @param {string} series @param {Row[]} rows */
function histogram(series, rows) {
    const positive = rows.map((row) => row.ms).filter((ms) => ms > 0);
    const low = positive.length ? Math.min(...positive) / 1.1 : 0.1;
    const high = Math.max(low * 2, ...positive) * 1.1;
    const bins = Math.min(HISTOGRAM_BINS, Math.ceil(Math.log(high / low) / Math.log(1.1))); // Values come rounded to two digits.
    const edge = (/** @type {number} */ bin) => duration(1e6 * Number((low * (high / low) ** (bin / bins)).toPrecision(3)));
    const counts = new Array(bins).fill(0);
    for (const row of rows) counts[row.ms > 0 ? Math.floor((bins * Math.log(row.ms / low)) / Math.log(high / low)) : 0] += row.count;
    const peak = Math.max(...counts);
    const bars = counts.map((count, bin) => {
        const label = `${edge(bin)} to ${edge(bin + 1)}: ${quantity(count)}`;
        if (!count) return element("div");
        return withTip(element("div", { style: `height: max(2px, ${(100 * count) / peak}%)`, tabindex: 0, role: "img", "aria-label": label }), () => label);
    });
    return element("div", {},
        element("h3", {}, `${series}: ${quantity(counts.reduce((sum, count) => sum + count))} in all, ${quantity(peak)} in the tallest bar`),
        element("div", { class: "histogram" }, ...bars),
        axis(0, [0, 0.25, 0.5, 0.75, 1].map((at) => edge(at * bins))));
}

/** @param {TableData} data */
export function histogramCard(data) {
    const rows = rowsOf(data);
    const series = [...new Set(rows.map((row) => row.series))];
    return card(`Histogram: ${data.title}`, [], ...series.slice(0, 6).map((name) => histogram(name, rows.filter((row) => row.series === name))),
        note(`The axis is logarithmic, and times are rounded to two digits.${data.more || series.length > 6 ? " Not all of the data fits on the page." : ""}`));
}
