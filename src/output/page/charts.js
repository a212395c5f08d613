// The critical path and a GPU's time as bars, and histograms.
import { PATH_COLOURS } from "#colours.js";
import { card, element, legend, note } from "#dom.js";
import { duration, quantity, share } from "#format.js";
import { rowsOf } from "#table.js";
import { withTip } from "#tips.js";
/** @import { Row, TableData } from "#table.js" */

const HISTOGRAM_BINS = 40;

/** @param {[string, string, number][]} all A colour, a name and a length for each part. */
function splitBar(all) {
    const whole = all.reduce((sum, [, , ns]) => sum + ns, 0);
    const parts = all.filter(([, , ns]) => ns > 0).map(([colour, name, ns]) => ({ colour, ns, label: `${name} ${share(ns, whole)} (${duration(ns)})` }));
    return [
        element("div", { class: "split" }, ...parts.map((part) => withTip(element("div", { style: `flex: ${part.ns}; background: ${part.colour}` }), () => part.label))),
        legend(parts.map((part) => [part.colour, part.label])),
    ];
}

/** @param {Row[]} categories */
export function pathBar(categories) {
    const whole = categories.reduce((sum, row) => sum + row.duration_ns, 0);
    return element("div", { class: "path" }, element("h3", {}, `The critical path, ${duration(whole)}: only time on it is worth saving`),
        ...splitBar(categories.map((row) => [PATH_COLOURS[row.category], row.category, row.duration_ns])));
}

/** The parts add up to the span, so copies count only where no kernel ran. @param {Row} device */
function gpuSplit(device) {
    const { compute, communication, memory } = PATH_COLOURS;
    return element("div", {}, element("h3", {}, `Device ${device.device}`), ...splitBar([
        [compute, "compute", device.compute_ns - device.overlap_ns],
        [`repeating-linear-gradient(90deg, ${compute} 0 3px, ${communication} 3px 6px)`, "compute and communication", device.overlap_ns],
        [communication, "communication", device.communication_ns - device.overlap_ns],
        [memory, "memory", device.busy_ns - device.compute_ns - device.communication_ns + device.overlap_ns],
        ["var(--line)", "idle", device.idle_ns],
    ]));
}

/** @param {Row[]} devices */
export function gpuCard(devices) {
    return card("Where the GPU's time goes", [], ...devices.slice(0, 16).map(gpuSplit),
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
        element("div", { class: "axis" }, ...[0, 0.25, 0.5, 0.75, 1].map((at) => element("span", {}, edge(at * bins)))));
}

/** @param {TableData} data */
export function histogramCard(data) {
    const rows = rowsOf(data);
    const series = [...new Set(rows.map((row) => row.series))];
    return card(`Histogram: ${data.title}`, [], ...series.slice(0, 6).map((name) => histogram(name, rows.filter((row) => row.series === name))),
        note(`The axis is logarithmic, and times are rounded to two digits.${data.more || series.length > 6 ? " Not all of the data fits on the page." : ""}`));
}
