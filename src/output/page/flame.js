// A flame graph with zoom and search, root on top. A differential one is as wide as both sides together,
// so that what was removed still shows.
import { PLAIN, colourOfGrowth, colourOfName } from "#colours.js";
import { button, card, element, legend, note, searchBox } from "#dom.js";
import { amount, brief, quantity, share, signedPercent } from "#format.js";
import { withTip } from "#tips.js";

/**
 * @typedef {object} FlameData
 * @property {string} title
 * @property {string} unit
 * @property {number} omitted
 * @property {number} hasNegative
 * @property {number[]} totals
 * @property {number[][]} nodes A name's place, the parent's place, and the base's and the new total.
 * @property {string[]} names
 * @property {number[][]} byName For each name, wherever it is: both totals, and then its own part of both.
 */

/** @typedef {{name: string, sums: number[], base: number, other: number, width: number, parent: Flame | null, children: Flame[], isGroup?: boolean}} Flame */

const ROW_PIXELS = 20;
const NARROWEST = 0.004;

/** @param {FlameData} data @returns {Flame} */
function flameTree(data) {
    const [base, other] = data.totals;
    /** @type {Flame[]} */
    const nodes = [{ name: "all", sums: [], base, other, width: base + other, parent: null, children: [] }];
    for (const [name, parent, base, other] of data.nodes) {
        const node = { name: data.names[name], sums: data.byName[name], base, other, width: base + other, parent: nodes[parent + 1], children: [] };
        node.parent.children.push(node);
        nodes.push(node);
    }
    return nodes[0];
}

/** One box for siblings that are too narrow to draw. Zooming to it shows them. @param {Flame} parent @param {Flame[]} children @returns {Flame} */
function group(parent, children) {
    const sum = (/** @type {"base" | "other"} */ side) => children.reduce((total, child) => total + child[side], 0);
    const name = `${quantity(children.length)} small frame${children.length > 1 ? "s" : ""}`;
    return { name, sums: [], base: sum("base"), other: sum("other"), width: sum("base") + sum("other"), parent, children, isGroup: true };
}

/** @param {number} base @param {number} other */
function change(base, other) {
    return base === other ? "0.0%" : !base ? "added" : !other ? "removed" : signedPercent(100 * (other / base - 1));
}

/** @param {Flame} node @param {string} text */
function matches(node, text) {
    return node.sums.length > 0 && node.name.toLowerCase().includes(text);
}

/** The weight under nodes that match, counting none twice. @param {Flame} node @param {string} text @returns {number} */
function matchedWidth(node, text) {
    return matches(node, text) ? node.width : node.children.reduce((sum, child) => sum + matchedWidth(child, text), 0);
}

/** @param {Flame} node @param {FlameData} data @param {boolean} differential */
function describe(node, data, differential) {
    const say = (/** @type {number} */ base, /** @type {number} */ other) => differential
        ? `${amount(base, data.unit)} \u2192 ${amount(other, data.unit)} (${change(base, other)})`
        : `${amount(base, data.unit)}, ${share(base, data.totals[0])} of all`;
    const [base, other, ownBase, ownOther] = node.sums;
    return `${node.name}\nhere, with callees: ${say(node.base, node.other)}` +
        (node.sums.length ? `\neverywhere, with callees: ${say(base, other)}\neverywhere, by itself: ${say(ownBase, ownOther)}` : "");
}

/** The sums by name are exact even where frames were left out. @param {Flame} root @param {FlameData} data @param {string} text */
function describeMatches(root, data, text) {
    const found = data.byName.filter((_, place) => data.names[place].toLowerCase().includes(text));
    const width = found.reduce((most, [base, other]) => Math.max(most, base + other), matchedWidth(root, text));
    return `${data.omitted && found.length !== 1 ? "at least " : ""}${share(width, root.width)} matches`;
}

/** One tab stop; the arrow keys walk the boxes. @param {KeyboardEvent} event @param {Flame} node @param {Map<Flame, HTMLElement>} drawn @param {Map<Flame, Flame>} above */
function walk(event, node, drawn, above) {
    const below = (/** @type {Flame | undefined} */ parent) => [...drawn.keys()].filter((each) => above.get(each) === parent);
    const siblings = below(above.get(node));
    const at = siblings.indexOf(node);
    const target = { ArrowUp: above.get(node), ArrowDown: below(node)[0], ArrowLeft: siblings[at - 1], ArrowRight: siblings[at + 1] }[event.key];
    if (event.key.startsWith("Arrow")) event.preventDefault();
    if (target) drawn.get(target)?.focus();
}

/** @param {FlameData} data @param {boolean} differential */
function flameCard(data, differential) {
    const root = flameTree(data);
    const graph = element("div", { class: "flame" });
    const found = element("span", { class: "quiet", role: "status" });
    const count = element("p", { class: "note" });
    /** @type {Map<Flame, HTMLElement>} */
    const drawn = new Map();
    /** @type {Map<Flame, Flame>} */
    const above = new Map();
    let zoomed = root;
    let search = "";
    let deepest = 0;

    /** @param {Flame} node @param {Flame | undefined} parent @param {number} depth @param {number} left @param {number} width */
    function place(node, parent, depth, left, width) {
        const label = differential ? `${brief(node.name)} ${change(node.base, node.other)}` : brief(node.name);
        const box = withTip(button(label, () => zoom(node)), () => describe(node, data, differential));
        const colour = differential ? colourOfGrowth((node.other - node.base) / Math.max(node.base, node.other)) : node.isGroup ? PLAIN : colourOfName(node.name);
        const isMatch = search !== "" && (node.isGroup && node !== zoomed ? matchedWidth(node, search) > 0 : matches(node, search));
        box.style.cssText = `top: ${depth * ROW_PIXELS}px; left: ${100 * left}%; width: ${100 * width}%; background: ${isMatch ? "var(--found)" : colour}`;
        box.tabIndex = node === zoomed ? 0 : -1;
        box.classList.toggle("match", isMatch);
        box.classList.toggle("group", node.isGroup === true);
        box.addEventListener("keydown", (event) => (event.key === "Escape" ? zoom(root) : walk(event, node, drawn, above)));
        drawn.set(node, box);
        if (parent) above.set(node, parent);
        deepest = Math.max(deepest, depth);
    }

    /** @param {Flame} node @param {Flame | undefined} parent @param {number} depth @param {number} left */
    function placeSubtree(node, parent, depth, left) {
        place(node, parent, depth, left, node.width / zoomed.width);
        // A group always shows its widest, or else zooming to it might show only another group.
        const wide = node.children.filter((child, at) => child.width / zoomed.width >= NARROWEST || (node.isGroup && at < 1 / NARROWEST));
        for (const child of wide) {
            placeSubtree(child, node, depth + 1, left);
            left += child.width / zoomed.width;
        }
        const small = group(node, node.children.slice(wide.length));
        if (small.width) place(small, node, depth + 1, left, small.width / zoomed.width);
    }

    function draw() {
        /** @type {Flame[]} */
        const callers = [];
        for (let node = zoomed.parent; node; node = node.parent) callers.unshift(node);
        drawn.clear();
        above.clear();
        deepest = 0;
        callers.forEach((node, depth) => place(node, callers[depth - 1], depth, 0, 1));
        placeSubtree(zoomed, callers.at(-1), callers.length, 0);
        graph.replaceChildren(...drawn.values());
        graph.style.height = `${(deepest + 1) * ROW_PIXELS}px`;
        found.textContent = search && describeMatches(root, data, search);
        reset.hidden = zoomed === root;
        const shown = [...drawn.keys()].filter((node) => node.sums.length).length;
        const all = data.nodes.length + data.omitted;
        count.textContent = shown === all ? "" : `${quantity(shown)} of ${quantity(all)} frames are drawn. Small ones are grouped, and zooming shows them. ` +
            (data.omitted ? `The ${quantity(data.omitted)} smallest or deepest are not on the page, and count in their callers.` : "");
    }

    /** @param {Flame} node */
    function zoom(node) {
        zoomed = node;
        draw();
        drawn.get(node)?.focus({ preventScroll: true });
    }

    const reset = button("Reset zoom", () => zoom(root));
    const box = searchBox("Search", (text) => {
        search = text;
        draw();
    });
    draw();
    return card(`${differential ? "Differential flame graph" : "Flame graph"}: ${data.title}`, [found, reset, box], graph,
        differential && legend([[colourOfGrowth(1), "more than in the base"], [PLAIN, "the same"], [colourOfGrowth(-1), "less"]]), count,
        note(data.hasNegative > 0 && "Stacks of negative weight are left out."),
        note((differential ? "Width is both sides together. A label's change includes callees, is for that place alone, and is not tested; its tip has the tables' figures. " : "") +
            "Click or press Enter to zoom; arrow keys move."));
}

/** @param {FlameData[]} flames @param {boolean} differential */
export function flameCards(flames, differential) {
    return flames.filter((flame) => flame.nodes.length).map((flame) => flameCard(flame, differential));
}
