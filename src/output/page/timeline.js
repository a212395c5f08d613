// One strip for each track. A slice's height is how busy the track was in it.
import { button, card, element, hideTip, note, showTip } from "#dom.js";
import { amount, brief, duration, quantity, share } from "#format.js";
import { rowsOf } from "#table.js";
/** @import { Row, Rows } from "#table.js" */

/**
 * @typedef {Rows & {length: number, unit: string, slices: number[][], names: string[]}} TimelineData
 * A track's slices are pairs: an amount, and an index into the names.
 */

const FIRST_LANES = 10;

/** @param {HTMLCanvasElement} canvas @param {number[]} fills From 0 to 1. */
function paintStrip(canvas, fills) {
    canvas.width = Math.max(fills.length, Math.round(canvas.clientWidth * devicePixelRatio));
    const { width, height } = canvas;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.fillStyle = getComputedStyle(canvas).color;
    const edge = (/** @type {number} */ slice) => Math.round((slice * width) / fills.length);
    fills.forEach((fill, slice) => {
        // Any activity at all stays visible, and so does a slice with empty neighbours.
        const tall = fill > 0 ? Math.max(6, fill * height) : 0;
        pen.fillRect(edge(slice), height - tall, Math.max(fills[slice - 1] ? 1 : 3, edge(slice + 1) - edge(slice)), tall);
    });
}

/** @param {HTMLCanvasElement} canvas @param {number} count @param {(slice: number) => string} describe */
function followPointerAndKeys(canvas, count, describe) {
    let current = 0;
    const show = (/** @type {number} */ slice) => {
        const box = canvas.getBoundingClientRect();
        current = Math.max(0, Math.min(count - 1, slice));
        showTip(describe(current), box.left + (current * box.width) / count, box.bottom - 10);
    };
    canvas.addEventListener("pointermove", (event) => show(Math.floor((event.offsetX * count) / canvas.clientWidth)));
    canvas.addEventListener("focus", () => show(current));
    canvas.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1, Home: -count, End: count }[event.key];
        if (!step) return;
        event.preventDefault();
        show(current + step * (event.shiftKey ? 20 : 1));
    });
    canvas.addEventListener("pointerleave", hideTip);
    canvas.addEventListener("blur", hideTip);
}

/** @param {TimelineData} data @param {Row} track @param {number[]} pairs @param {number} peak The largest amount of its unit. */
function lane(data, track, pairs, peak) {
    const amounts = pairs.filter((_, i) => i % 2 === 0);
    const sliceLength = data.length / amounts.length;
    const isBusyTime = track.unit === "ns";
    const say = (/** @type {number} */ value, /** @type {number} */ length) =>
        isBusyTime ? `${share(Math.min(value, length), length)} busy` : track.unit === "samples" ? amount(value, "samples") : `${duration(value)} stalled`;
    const summary = say(track.total, data.length);
    const canvas = element("canvas", { height: 44, tabindex: 0, role: "img", "aria-label": `${track.label}: ${summary}. Arrow keys step through time.` });
    const paint = () => paintStrip(canvas, amounts.map((value) => Math.min(1, value / (isBusyTime ? sliceLength : peak))));
    new ResizeObserver(paint).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
    followPointerAndKeys(canvas, amounts.length, (slice) =>
        `${track.label}\nat ${amount(slice * sliceLength, data.unit)}: ${amounts[slice] ? say(amounts[slice], sliceLength) : "idle"}\n${brief(data.names[pairs[2 * slice + 1]] ?? "")}`);
    return element("div", { class: `lane ${track.kind}` },
        element("span", { title: track.label }, track.kind === "gpu" ? element("b", {}, "GPU ") : null, track.label), canvas,
        element("span", { class: "number quiet" }, summary));
}

/** @param {TimelineData} data */
export function timelineCard(data) {
    const tracks = rowsOf(data).slice(0, data.slices.length);
    const peakOf = (/** @type {string} */ unit) =>
        Math.max(...data.slices.map((pairs, i) => (tracks[i].unit === unit ? Math.max(...pairs.filter((_, at) => at % 2 === 0)) : 0)));
    const lanes = tracks.map((track, i) => lane(data, track, data.slices[i], peakOf(track.unit)));
    const rest = element("div", { hidden: "" }, ...lanes.slice(FIRST_LANES));
    const toggle = button(`Show all ${lanes.length}`, () => {
        rest.hidden = !rest.hidden;
        toggle.textContent = rest.hidden ? `Show all ${lanes.length}` : "Show fewer";
    });
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((at) => element("span", {}, amount(at * data.length, data.unit)));
    const slices = data.slices[0].length / 2;
    return card("Timeline", [lanes.length > FIRST_LANES && toggle], ...lanes.slice(0, FIRST_LANES), rest,
        element("div", { class: "lane" }, element("span"), element("div", { class: "axis" }, ...ticks)),
        note(`Summed into ${slices} slices of ${amount(data.length / slices, data.unit)}. ` +
            (tracks[0].unit === "ns" ? "A full bar is busy throughout, and a gap is idle. " : "The tallest bar is the slice that has the most. ") +
            (tracks[0].of_tracks > tracks.length ? `These are the ${tracks.length} most active of ${quantity(tracks[0].of_tracks)} tracks.` : "")));
}
