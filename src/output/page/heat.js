// A heat map of a run: a row for each rank, and a column for each step.
import { colourOfGrowth } from "#colours.js";
import { card, element, legend, note, painted, pointIn } from "#dom.js";
import { duration, signedPercent } from "#format.js";
import { rowsOf } from "#table.js";
import { showTipBelow, withTip } from "#tips.js";
/** @import { Row, TableData } from "#table.js" */

const MEASURES = { work_ns: "critical path outside communication", step_ns: "step time", gpu_busy_ns: "GPU busy time" };
const TALLEST_PIXELS = 420;
const MARGIN_PIXELS = 64;

/** @param {Row} cell @param {string} noun */
function named(cell, noun) {
    return cell[noun] === cell[`last_${noun}`] ? `${noun} ${cell[noun]}` : `${noun}s ${cell[noun]} to ${cell[`last_${noun}`]}`;
}

/** @param {number[]} values */
function median(values) {
    const sorted = [...values].sort((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {TableData} data */
export function heatCard(data) {
    const cells = rowsOf(data);
    const [ranks, steps] = ["rank", "step"].map((key) => [...new Set(cells.map((cell) => cell[key]))].sort((a, b) => a - b));
    const rowOf = new Map(ranks.map((rank, row) => [rank, row]));
    const grid = new Map(cells.map((cell) => [`${cell.rank} ${cell.step}`, cell]));
    const measures = Object.entries(MEASURES).filter(([key]) => cells.some((cell) => cell[key] > 0));
    const choice = element("select", { "aria-label": "Measure" }, ...measures.map(([key, name]) => element("option", { value: key }, name)));
    const rowPixels = Math.min(22, TALLEST_PIXELS / ranks.length);
    const worst = element("p");
    /** @type {Map<number, number>} */
    let medians = new Map();
    let place = { row: 0, column: 0 };

    /** Beside the median rank in that step. @param {Row} cell */
    const excess = (cell) => (cell[choice.value] ?? NaN) / (medians.get(cell.step) || NaN) - 1 || 0;
    const describeCell = (/** @type {Row} */ cell) =>
        `${named(cell, "rank")}, ${named(cell, "step")}: ${cell[choice.value] === null ? "none" : `${duration(cell[choice.value])}, ${signedPercent(100 * excess(cell))} beside the median rank`}`;
    const describe = () => {
        const cell = grid.get(`${ranks[place.row]} ${steps[place.column]}`);
        return cell ? describeCell(cell) : "That rank lacks this step.";
    };

    const { canvas, repaint } = painted({ "aria-label": "Ranks by step. Arrow keys move." }, (pen, width, colour) => {
        const wide = (width - MARGIN_PIXELS) / steps.length;
        // A row can be thinner than a pixel, so the most unusual are painted last, and thicker.
        for (const cell of [...cells].sort((a, b) => Math.abs(excess(a)) - Math.abs(excess(b)))) {
            pen.fillStyle = colourOfGrowth(2 * excess(cell));
            pen.fillRect(MARGIN_PIXELS + steps.indexOf(cell.step) * wide, Math.floor((rowOf.get(cell.rank) ?? 0) * rowPixels), wide + 0.5, Math.max(2, Math.ceil(rowPixels)));
        }
        pen.fillStyle = colour("quiet");
        for (let row = 0; row < ranks.length; row += Math.ceil(20 / rowPixels)) pen.fillText(`rank ${ranks[row]}`, 0, row * rowPixels + 11);
    }, () => Math.ceil(rowPixels * ranks.length) + 4);

    function choose() {
        const known = cells.filter((cell) => cell[choice.value] !== null);
        medians = new Map(steps.map((step) => [step, median(known.filter((cell) => cell.step === step).map((cell) => cell[choice.value]))]));
        const most = known.reduce((a, b) => (excess(b) > excess(a) ? b : a), known[0]);
        worst.textContent = most && excess(most) >= 0.001 ? `Furthest above the rest is ${describeCell(most)}.` : "No rank is above the rest in this.";
        repaint();
    }

    const moveTo = (/** @type {number} */ row, /** @type {number} */ column) =>
        (place = { row: Math.max(0, Math.min(ranks.length - 1, Math.floor(row))), column: Math.max(0, Math.min(steps.length - 1, Math.floor(column))) });
    withTip(canvas, (pointer) => {
        const point = pointer && pointIn(canvas, pointer);
        if (point) moveTo(point.y / rowPixels, ((point.x - MARGIN_PIXELS) * steps.length) / (canvas.clientWidth - MARGIN_PIXELS));
        return describe();
    });
    canvas.addEventListener("keydown", (event) => {
        const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
        if (!move) return;
        event.preventDefault();
        moveTo(place.row + move[0] * (event.shiftKey ? 20 : 1), place.column + move[1]);
        showTipBelow(canvas, describe);
    });
    choice.addEventListener("change", choose);
    choose();
    return card(data.title, [choice], worst, canvas,
        element("div", { class: "axis", style: `margin-left: ${MARGIN_PIXELS}px` }, ...[steps[0], cells.at(-1)?.last_step].map((step) => element("span", {}, `step ${step}`))),
        legend([[colourOfGrowth(1), "20% or more above the median rank"], [colourOfGrowth(0), "at the median"], [colourOfGrowth(-1), "20% or more below"]]),
        note(cells.some((cell) => cell.rank !== cell.last_rank || cell.step !== cell.last_step) && "A cell is the mean over its steps, of the slowest of its ranks."),
        note(data.more > 0 && "The last ranks did not fit on the page."));
}
