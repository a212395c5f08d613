// Each device's memory over time, and what held it at its peak.
import { splitBar } from "#bars.js";
import { axis, chart, nearest } from "#chart.js";
import { PATH_COLOURS } from "#colours.js";
import { card, element, legend, note } from "#dom.js";
import { amount, clamp, moment, percent } from "#format.js";
/** @import { Row } from "#table.js" */

const HEIGHT = 150;
const MARGIN = { left: 64, top: 8 };
const MOST_DEVICES = 4;
const HOLDER_COLOURS = Object.values(PATH_COLOURS);

/** @param {number} bytes */
const size = (bytes) => amount(bytes, "bytes");

/** @param {Row} device @param {Row[]} levels @param {Row[]} holders */
function deviceMemory(device, levels, holders) {
    const name = device.device >= 0 && device.device !== null ? `${device.device_type}:${device.device}` : (device.device_type ?? "the device");
    const [from, span] = [levels[0].start_ns, Math.max(1, levels[levels.length - 1].start_ns - levels[0].start_ns)];
    const [low, high] = [Math.min(0, ...levels.map((level) => level.final_bytes)), Math.max(1, device.peak_allocated_bytes, device.peak_reserved_bytes)];
    const xOf = (/** @type {Row | undefined} */ level, /** @type {number} */ width) => (level ? MARGIN.left + ((width - MARGIN.left - 4) * (level.start_ns - from)) / span : width);
    const yOf = (/** @type {number} */ bytes) => MARGIN.top + ((HEIGHT - MARGIN.top) * (high - bytes)) / (high - low);
    const peak = nearest(levels, (level) => -level.highest_bytes);
    let current = peak;

    const { node } = chart(`Memory on ${name} over time`, HEIGHT, (pen, width, colour) => {
        /** @param {string} fill @param {string} column @param {boolean} lasts Until the next level. */
        function paintLevels(fill, column, lasts) {
            pen.fillStyle = fill;
            levels.forEach((level, at) => {
                const [left, right] = [level, levels[at + 1]].map((each) => Math.floor(xOf(each, width)));
                pen.fillRect(left, yOf(level[column]), lasts ? Math.max(1, right - left) : 1, yOf(0) - yOf(level[column]));
            });
        }
        paintLevels(colour("line"), "reserved_bytes", true);
        paintLevels(colour("accent"), "final_bytes", true);
        paintLevels(colour("accent"), "highest_bytes", false);
        pen.fillStyle = colour("slower");
        pen.fillRect(xOf(levels[peak], width) - 1, 0, 2, HEIGHT);
        pen.fillStyle = colour("quiet");
        for (const bytes of [high, high / 2, 0]) pen.fillText(size(bytes), 0, Math.min(HEIGHT - 1, yOf(bytes) + 4), MARGIN.left - 6);
    }, {
        point: (x, _, width) => (current = nearest(levels, (level) => Math.abs(xOf(level, width) - x) - (level === levels[peak] ? 3 : 0))),
        step: (right) => (current = clamp(current + right, 0, levels.length - 1)),
        box: (width) => ({ x: xOf(levels[current], width), y: yOf(levels[current].highest_bytes), width: 0, height: 0 }),
        describe() {
            const level = levels[current];
            return `at ${moment(level.start_ns, span, "ns")}: ${size(level.highest_bytes)}${current === peak ? ", the peak" : ""}` +
                (level.reserved_bytes ? `\n${size(level.reserved_bytes)} reserved` : "");
        },
    });
    return element("div", { class: "memory" },
        element("h3", {}, `${name} peaks at ${size(device.peak_allocated_bytes)}, at ${moment(levels[peak].start_ns, span, "ns")}`),
        node, axis(MARGIN.left, [0, 0.25, 0.5, 0.75, 1].map((part) => moment(from + part * span, span, "ns"))),
        holders.length > 0 && element("h3", {}, "What held it then"),
        ...splitBar(holders.map((row, at) => ({ colour: HOLDER_COLOURS[at], percent: row.percent, label: `${row.holder} ${percent(row.percent)} (${size(row.bytes)})` }))));
}

/** @param {Row[]} devices The largest peak first. @param {Row[]} levels @param {Row[]} holders */
export function memoryCard(devices, levels, holders) {
    const of = (/** @type {Row} */ device, /** @type {Row[]} */ rows) => rows.filter((row) => row.device === device.device && row.device_type === device.device_type);
    const drawn = devices.filter((device) => of(device, levels).length);
    return card("Memory", [], legend([["var(--accent)", "held by tensors"], ["var(--line)", "reserved by the allocator"], ["var(--slower)", "the peak"]]),
        ...drawn.slice(0, MOST_DEVICES).map((device) => deviceMemory(device, of(device, levels), of(device, holders))),
        note(devices.length > Math.min(drawn.length, MOST_DEVICES) && "The table of peaks has the other devices."));
}
