// A canvas with a mark on it, which a pointer or the arrow keys move from one of its parts to the next.
import { element, painted, pointIn } from "#dom.js";
import { showTipBelow, withTip } from "#tips.js";

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box In CSS pixels, from the canvas's corner.
 * @typedef {object} Parts
 * @property {(x: number, y: number, width: number) => void} point Makes the part that is nearest the current one.
 * @property {(right: number, down: number) => void} step
 * @property {(width: number) => Box} box Of the current part.
 * @property {() => string} describe
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SMALLEST_MARK = 8;

/** The place of the item for which `distance` is least. @template Item @param {Item[]} items @param {(item: Item) => number} distance */
export function nearest(items, distance) {
    return items.reduce((best, item, at) => (distance(item) < distance(items[best]) ? at : best), 0);
}

/** @param {string} label @param {number} height @param {Parameters<typeof painted>[1]} paint @param {Parts} parts */
export function chart(label, height, paint, parts) {
    const mark = element("div", { class: "mark", hidden: "" });
    const { canvas, repaint } = painted({ "aria-label": `${label}. Arrow keys move, and further with Shift.` }, (pen, width, colour) => {
        paint(pen, width, colour);
        if (!mark.hidden) showMark();
    }, () => height);

    function showMark() {
        const box = parts.box(canvas.clientWidth);
        const [wide, tall] = [box.width, box.height].map((length) => Math.max(SMALLEST_MARK, length));
        mark.style.cssText = `left: ${box.x + (box.width - wide) / 2}px; top: ${box.y + (box.height - tall) / 2}px; width: ${wide}px; height: ${tall}px`;
        mark.hidden = false;
        return box;
    }

    withTip(canvas, (pointer) => {
        const point = pointer && pointIn(canvas, pointer);
        if (point) parts.point(point.x, point.y, canvas.clientWidth);
        showMark();
        return parts.describe();
    });
    canvas.addEventListener("keydown", (event) => {
        if (!ARROWS[event.key] || event.altKey) return;
        event.preventDefault();
        const [right, down] = ARROWS[event.key].map((move) => move * (event.shiftKey ? 20 : 1));
        parts.step(right, down);
        showTipBelow(canvas, parts.describe, showMark().x);
    });
    for (const leaving of ["pointerleave", "blur"]) canvas.addEventListener(leaving, () => (mark.hidden = document.activeElement !== canvas));
    return { node: element("div", { class: "chart" }, canvas, mark), canvas, repaint };
}

/** The labels under a chart, evenly spread. @param {number} margin @param {string[]} labels */
export function axis(margin, labels) {
    return element("div", { class: "axis", style: `margin-left: ${margin}px` }, ...labels.map((label) => element("span", {}, label)));
}
