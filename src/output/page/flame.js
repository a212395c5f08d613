// A flame graph with zoom and search, root on top. A differential one is as wide as both sides together,
// so that what was removed still shows.
import { button, card, element, note, searchBox, withTip } from "#dom.js";
import { amount, brief, quantity, share, signedPercent } from "#format.js";

/**
 * @typedef {{title: string, unit: string, omitted: number, totals: number[], nodes: [string, number, number, number][]}} FlameData
 * @typedef {{name: string, base: number, other: number, width: number, parent: Flame | null, children: Flame[]}} Flame
 */

const FLAME_ROW_PIXELS = 20;
const NARROWEST_FLAME = 0.002;

/** @param {FlameData} data @returns {Flame} */
function flameTree(data) {
    const make = (/** @type {string} */ name, /** @type {number} */ base, /** @type {number} */ other, /** @type {Flame | null} */ parent) =>
        ({ name, base, other, width: base + other, parent, children: [] });
    /** @type {Flame[]} */
    const nodes = [make("all", data.totals[0], data.totals[1], null)];
    for (const [name, parent, base, other] of data.nodes) {
        const node = make(name, base, other, nodes[parent + 1]);
        nodes[parent + 1].children.push(node);
        nodes.push(node);
    }
    return nodes[0];
}

/** From -1 for gone to 1 for new. @param {Flame} node */
function growth(node) {
    return (node.other - node.base) / Math.max(node.base, node.other);
}

/** @param {Flame} node @param {boolean} differential */
function flameColour(node, differential) {
    if (differential) {
        const strength = Math.round(70 * Math.min(1, 2.5 * Math.abs(growth(node))));
        return `color-mix(in srgb, var(${growth(node) > 0 ? "--slower" : "--faster"}) ${strength}%, var(--line))`;
    }
    const hash = [...node.name].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 997, 7);
    return `hsl(${12 + (hash % 40)} ${55 + (hash % 25)}% var(--flame-light))`;
}

/** @param {Flame} node */
function flameChange(node) {
    return !node.base ? "added" : !node.other ? "removed" : signedPercent(100 * (node.other / node.base - 1));
}

/** The weight under nodes that match, counting none twice. @param {Flame} node @param {string} text @returns {number} */
function matchedWidth(node, text) {
    if (node.parent && node.name.toLowerCase().includes(text)) return node.width;
    return node.children.reduce((sum, child) => sum + matchedWidth(child, text), 0);
}

/** One tab stop; the arrow keys walk the tree. @param {KeyboardEvent} event @param {Flame} node @param {Map<Flame, HTMLElement>} drawn */
function walkFlame(event, node, drawn) {
    const siblings = node.parent?.children ?? [];
    const at = siblings.indexOf(node);
    const target = { ArrowUp: node.parent, ArrowDown: node.children[0], ArrowLeft: siblings[at - 1], ArrowRight: siblings[at + 1] }[event.key];
    if (event.key.startsWith("Arrow")) event.preventDefault();
    if (target) drawn.get(target)?.focus();
}

/** @param {FlameData} data @param {boolean} differential */
function flameCard(data, differential) {
    const root = flameTree(data);
    const graph = element("div", { class: "flame" });
    const found = element("span", { class: "quiet", role: "status" });
    /** @type {Map<Flame, HTMLElement>} */
    const drawn = new Map();
    let zoomed = root;
    let search = "";
    let deepest = 0;

    const describe = (/** @type {Flame} */ node) => `${node.name}\n` + (differential
        ? `${amount(node.base, data.unit)} \u2192 ${amount(node.other, data.unit)} (${flameChange(node)})`
        : `${amount(node.base, data.unit)}, ${share(node.width, root.width)} of all`);

    /** @param {Flame} node @param {number} depth @param {number} left @param {number} width */
    function place(node, depth, left, width) {
        const box = withTip(button(differential ? `${flameChange(node)} ${brief(node.name)}` : brief(node.name), () => zoom(node)), () => describe(node));
        box.style.cssText = `top: ${depth * FLAME_ROW_PIXELS}px; left: ${100 * left}%; width: ${100 * width}%; background: ${flameColour(node, differential)}`;
        box.tabIndex = node === zoomed ? 0 : -1;
        box.classList.toggle("match", search !== "" && node !== root && node.name.toLowerCase().includes(search));
        box.addEventListener("keydown", (event) => (event.key === "Escape" ? zoom(root) : walkFlame(event, node, drawn)));
        drawn.set(node, box);
        deepest = Math.max(deepest, depth);
        return box;
    }

    /** @param {Flame} node @param {number} depth @param {number} left */
    function placeSubtree(node, depth, left) {
        place(node, depth, left, node.width / zoomed.width);
        for (const child of node.children) {
            if (child.width / zoomed.width >= NARROWEST_FLAME) placeSubtree(child, depth + 1, left);
            left += child.width / zoomed.width;
        }
    }

    function draw() {
        const above = [];
        for (let node = zoomed.parent; node; node = node.parent) above.unshift(node);
        drawn.clear();
        deepest = 0;
        above.forEach((node, depth) => place(node, depth, 0, 1).classList.add("above"));
        placeSubtree(zoomed, above.length, 0);
        graph.replaceChildren(...drawn.values());
        graph.style.height = `${(deepest + 1) * FLAME_ROW_PIXELS}px`;
        found.textContent = search && `${share(matchedWidth(root, search), root.width)} matches`;
        reset.hidden = zoomed === root;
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
        note((differential ? "Width is both sides together; each label starts with its change, which is not tested. " : "") +
            "Click or press Enter to zoom; arrow keys move. " +
            (data.omitted ? `${quantity(data.omitted)} small or deep frames are merged into their callers.` : "")));
}

/** @param {FlameData[]} flames @param {boolean} differential */
export function flameCards(flames, differential) {
    return flames.filter((flame) => flame.nodes.length).map((flame) => flameCard(flame, differential));
}
