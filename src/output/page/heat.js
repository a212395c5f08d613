// A heat map of a run: a row for each rank, and a column for each step.
import { axis, chart, nearest } from "#chart.js";
import { colourOfGrowth } from "#colours.js";
import { card, element, legend, note } from "#dom.js";
import { clamp, duration, signedPercent } from "#format.js";
import { rowsOf } from "#table.js";
/** @import { Row, TableData } from "#table.js" */

const MEASURES = { work: "critical path outside communication", step: "step time", gpu_busy: "GPU busy time" };
const TALLEST_PIXELS = 420;
const MARGIN_PIXELS = 64;
const REACH_PIXELS = 3;

/** @param {Row} cell @param {string} noun */
function named(cell, noun) {
    return cell[noun] === cell[`last_${noun}`] ? `${noun} ${cell[noun]}` : `${noun}s ${cell[noun]} to ${cell[`last_${noun}`]}`;
}

/** @param {TableData} data @param {Row[]} layers Of the ranks. @param {(layer: string) => string | undefined} linkTo */
export function heatCard(data, layers, linkTo) {
    const cells = rowsOf(data);
    const [ranks, steps] = ["rank", "step"].map((key) => [...new Set(cells.map((cell) => cell[key]))].sort((a, b) => a - b));
    const rowOf = new Map(ranks.map((rank, row) => [rank, row]));
    const grid = new Map(cells.map((cell) => [`${cell.rank} ${cell.step}`, cell]));
    const measures = Object.entries(MEASURES).filter(([key]) => cells.some((cell) => cell[`${key}_ns`] > 0));
    const choice = element("select", { "aria-label": "Measure" }, ...measures.map(([key, name]) => element("option", { value: key }, name)));
    const rowPixels = Math.min(22, TALLEST_PIXELS / ranks.length);
    const [worst, chosen] = [element("p"), element("p")];
    let [row, column] = [0, 0];

    /** In percent, beside the median rank in that step. @param {Row | undefined} cell */
    const excess = (cell) => cell?.[`${choice.value}_percent`] ?? 0;
    const cellAt = (at = row) => grid.get(`${ranks[at]} ${steps[column]}`);
    const columnPixels = (/** @type {number} */ width) => (width - MARGIN_PIXELS) / steps.length;

    /** Of a cell's ranks, one that is on the page, and slow if there is such. @param {Row | undefined} cell */
    function layerOf(cell) {
        const own = layers.filter((each) => each.rank >= cell?.rank && each.rank <= cell?.last_rank);
        return (own.find((each) => each.is_slow) ?? own.find((each) => linkTo(each.layer)) ?? own[0])?.layer;
    }

    /** @param {Row} cell */
    function describe(cell) {
        const ns = cell[`${choice.value}_ns`];
        return `${named(cell, "rank")}, ${named(cell, "step")}: ${ns === null ? "none" : `${duration(ns)}, ${signedPercent(excess(cell))} beside the median rank`}`;
    }

    /** @param {Row} cell */
    function wayTo(cell) {
        const layer = layerOf(cell);
        const href = linkTo(layer);
        return href ? element("a", { href }, `Open ${layer}`) : `Its layer, ${layer}, is not on this page; name it to tsdb report.`;
    }

    const { node, canvas, repaint } = chart("Ranks by step. Enter opens a rank", Math.ceil(rowPixels * ranks.length) + 4, (pen, width, colour) => {
        const wide = columnPixels(width);
        // A row can be thinner than a pixel, so the most unusual are painted last, and thicker.
        for (const cell of [...cells].sort((a, b) => Math.abs(excess(a)) - Math.abs(excess(b)))) {
            pen.fillStyle = colourOfGrowth(excess(cell) / 50);
            pen.fillRect(MARGIN_PIXELS + steps.indexOf(cell.step) * wide, Math.floor((rowOf.get(cell.rank) ?? 0) * rowPixels), wide + 0.5, Math.max(2, Math.ceil(rowPixels)));
        }
        pen.fillStyle = colour("quiet");
        for (let at = 0; at < ranks.length; at += Math.ceil(20 / rowPixels)) pen.fillText(`rank ${ranks[at]}`, 0, at * rowPixels + 11);
    }, {
        // The pointer goes to the row that shows there, which of thin ones is the most unusual.
        point(x, y, width) {
            column = clamp(Math.floor((x - MARGIN_PIXELS) / columnPixels(width)), 0, steps.length - 1);
            const under = clamp(Math.floor(y / rowPixels), 0, ranks.length - 1);
            const near = [under, ...[...ranks.keys()].filter((at) => rowPixels < REACH_PIXELS && Math.abs(at - under) * rowPixels <= REACH_PIXELS)];
            row = near[nearest(near, (at) => -Math.abs(excess(cellAt(at))))];
        },
        step: (right, down) => ([row, column] = [clamp(row + down, 0, ranks.length - 1), clamp(column + right, 0, steps.length - 1)]),
        box: (width) => ({ x: MARGIN_PIXELS + column * columnPixels(width), y: row * rowPixels, width: columnPixels(width), height: rowPixels }),
        describe() {
            const cell = cellAt();
            return cell ? describe(cell) : "That rank lacks this step.";
        },
    });

    /** A finger only chooses, since its tip is still to be read. @param {boolean} opens */
    function chooseCell(opens) {
        const [cell, href] = [cellAt(), linkTo(layerOf(cellAt()))];
        if (cell) chosen.replaceChildren(`${describe(cell)}. `, wayTo(cell));
        if (opens && href) location.hash = href;
    }

    function chooseMeasure() {
        const most = cells[nearest(cells, (cell) => -excess(cell))];
        if (excess(most) > 0) worst.replaceChildren(`Furthest above the rest is ${describe(most)}. `, wayTo(most));
        else worst.replaceChildren("No rank is above the rest in this.");
        [row, column] = [rowOf.get(most.rank) ?? 0, steps.indexOf(most.step)];
        chosen.replaceChildren();
        repaint();
    }

    canvas.addEventListener("pointerup", (event) => event.button === 0 && chooseCell(event.pointerType !== "touch"));
    canvas.addEventListener("keydown", (event) => event.key === "Enter" && chooseCell(true));
    choice.addEventListener("change", chooseMeasure);
    chooseMeasure();
    return card(data.title, [choice], worst, node, axis(MARGIN_PIXELS, [steps[0], cells.at(-1)?.last_step].map((step) => `step ${step}`)), chosen,
        legend([[colourOfGrowth(1), "20% or more above the median rank"], [colourOfGrowth(0), "at the median"], [colourOfGrowth(-1), "20% or more below"]]),
        note("Click a row, or press Enter, to open its rank."),
        note(cells.some((cell) => cell.rank !== cell.last_rank || cell.step !== cell.last_step) && "A cell is the mean over its steps, of the slowest of its ranks."),
        note(data.more > 0 && "The last ranks did not fit on the page."));
}
