// Each op's rate against its arithmetic intensity, under the limits of the device.
import { chart, nearest } from "#chart.js";
import { PATH_COLOURS } from "#colours.js";
import { card, element, legend, note } from "#dom.js";
import { clamp, duration, percent, quantity } from "#format.js";
import { rowsOf, sortableTable } from "#table.js";
/** @import { Row, TableData } from "#table.js" */

const HEIGHT = 320;
const MARGIN = { left: 52, right: 24, top: 22, bottom: 36 };
const LARGEST_RADIUS = 14;

/** @type {Record<string, string>} */
const COLOURS = { arithmetic: PATH_COLOURS.compute, memory: PATH_COLOURS.memory, null: PATH_COLOURS.launch_gap };

/** The powers of ten around some values. @param {number[]} values */
function decades(values) {
    const low = Math.floor(Math.log10(Math.min(...values)) - 0.1);
    return Array.from({ length: Math.ceil(Math.log10(Math.max(...values)) + 0.1) - low + 1 }, (_, at) => low + at);
}

/** @param {number[]} powers @param {number} value From 0 to 1. */
function along(powers, value) {
    return (Math.log10(value) - powers[0]) / (powers.length - 1);
}

/** @param {Row} op */
function describe(op) {
    return [
        `${op.op_name} ${op.input_shapes ?? ""}`,
        `${quantity(op.tflop_per_s)} TFLOP/s, at ${quantity(op.flops_per_byte)} flops a byte`,
        `${duration(op.gpu_ns)} in ${quantity(op.calls)} call${op.calls === 1 ? "" : "s"}`,
        op.limited_by && `${percent(op.percent_of_peak)} of what the device's ${op.limited_by} allows`,
    ].filter(Boolean).join("\n");
}

/** @param {TableData} data */
export function rooflineCard(data) {
    const ops = rowsOf(data);
    const bandwidth = ops[0].peak_tb_per_s;
    const roofs = [...new Map(ops.filter((op) => op.peak_tflop_per_s).map((op) => [op.peak_tflop_per_s, op.precision]))];
    const across = decades([...ops.map((op) => op.flops_per_byte), ...roofs.map(([rate]) => rate / bandwidth)]);
    const up = decades([...ops.map((op) => op.tflop_per_s), ...roofs.map(([rate]) => rate)]);
    const xOf = (/** @type {number} */ intensity, /** @type {number} */ width) => MARGIN.left + (width - MARGIN.left - MARGIN.right) * along(across, intensity);
    const yOf = (/** @type {number} */ rate) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - along(up, rate));
    const radiusOf = (/** @type {Row} */ op) => Math.max(2.5, LARGEST_RADIUS * Math.sqrt(op.gpu_ns / ops[0].gpu_ns));
    let current = 0;

    /** @type {Parameters<typeof chart>[2]} */
    function paintGrid(pen, width, colour) {
        pen.fillStyle = colour("line");
        for (const power of across) pen.fillRect(xOf(10 ** power, width), MARGIN.top, 1, HEIGHT - MARGIN.top - MARGIN.bottom);
        for (const power of up) pen.fillRect(MARGIN.left, yOf(10 ** power), width - MARGIN.left - MARGIN.right, 1);
        pen.fillStyle = colour("quiet");
        pen.fillText("TFLOP/s", 0, 10);
        for (const power of up) pen.fillText(quantity(10 ** power), 0, yOf(10 ** power) + 4, MARGIN.left - 4);
        pen.textAlign = "center";
        for (const power of across) pen.fillText(quantity(10 ** power), xOf(10 ** power, width), HEIGHT - MARGIN.bottom + 14);
        pen.fillText("flops a byte", (width + MARGIN.left) / 2, HEIGHT - 4);
    }

    /** @type {Parameters<typeof chart>[2]} */
    function paintRoofs(pen, width, colour) {
        const first = Math.max(10 ** across[0], 10 ** up[0] / bandwidth);
        const highest = roofs.length ? Math.max(...roofs.map(([rate]) => rate)) : 10 ** Math.max(...up);
        const last = Math.min(10 ** Math.max(...across), highest / bandwidth);
        pen.strokeStyle = pen.fillStyle = colour("ink");
        pen.beginPath();
        for (const intensity of [first, last]) pen.lineTo(xOf(intensity, width), yOf(intensity * bandwidth));
        pen.textAlign = "right";
        for (const [rate, precision] of roofs) {
            pen.moveTo(xOf(rate / bandwidth, width), yOf(rate));
            pen.lineTo(width - MARGIN.right, yOf(rate));
            pen.fillText(`${precision}: ${quantity(rate)}`, width - MARGIN.right, yOf(rate) - 4);
        }
        pen.stroke();
    }

    const { node } = chart("Ops by rate and intensity, the costliest first", HEIGHT, (pen, width, colour) => {
        paintGrid(pen, width, colour);
        pen.strokeStyle = colour("quiet");
        for (const op of ops) {
            pen.fillStyle = COLOURS[op.limited_by];
            pen.beginPath();
            pen.arc(xOf(op.flops_per_byte, width), yOf(op.tflop_per_s), radiusOf(op), 0, 2 * Math.PI);
            pen.fill();
            pen.stroke();
        }
        if (bandwidth) paintRoofs(pen, width, colour);
    }, {
        point: (x, y, width) => (current = nearest(ops, (op) => Math.hypot(xOf(op.flops_per_byte, width) - x, yOf(op.tflop_per_s) - y))),
        step: (right, down) => (current = clamp(current + right + down, 0, ops.length - 1)),
        box(width) {
            const [op, radius] = [ops[current], radiusOf(ops[current]) + 3];
            return { x: xOf(op.flops_per_byte, width) - radius, y: yOf(op.tflop_per_s) - radius, width: 2 * radius, height: 2 * radius };
        },
        describe: () => describe(ops[current]),
    });
    return card(data.title, [], node,
        bandwidth && legend([[COLOURS.arithmetic, "limited by arithmetic"], [COLOURS.memory, "limited by memory"]]),
        note("A dot is one op with its input shapes, and its area is its GPU time. Ops with too little arithmetic to count are only in the table of rates. " + (bandwidth
            ? `The slope is the device's ${quantity(bandwidth)} TB/s of memory, and each level line its peak in one precision. An op far below them could be faster.`
            : "No limits are drawn, since the device is not in the table device_peaks.")),
        note(data.more > 0 && `These are the ${ops.length} costliest.`),
        element("details", {}, element("summary", {}, "The dots as a table"), sortableTable(data.columns.filter((column) => !column.startsWith("peak_")), [...ops]).node));
}
