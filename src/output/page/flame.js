// A flame graph with zoom and search, root on top. A differential one is as wide as both sides together,
// so that what was removed still shows.
import { PLAIN, colourOfGrowth, colourOfName } from "#colours.js";
import { button, card, element, hasWords, legend, note, searchBox } from "#dom.js";
import { amount, brief, quantity, share, signedPercent } from "#format.js";
import { withTip } from "#tips.js";

/**
 * @typedef {object} FlameData
 * @property {string} title
 * @property {string | null} metric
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

/** The sign, then the size, then the name. What does not fit wraps out of sight, the size as a whole. @param {Flame} node */
function changeLabel({ name, base, other }) {
    const size = base === other ? "" : !base ? "new" : !other ? "gone" : change(base, other).slice(1);
    return element("span", {}, element("b", {}, base === other ? "=" : other > base ? "+" : "-"), element("b", {}, size), ` ${brief(name)}`);
}

/** @param {Flame} node @param {string[]} words */
function matches(node, words) {
    return node.sums.length > 0 && hasWords(node.name, words);
}

/** The weight under nodes that match, counting none twice. @param {Flame} node @param {string[]} words @returns {number} */
function matchedWidth(node, words) {
    return matches(node, words) ? node.width : node.children.reduce((sum, child) => sum + matchedWidth(child, words), 0);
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

/** The sums by name are exact even where frames were left out. @param {Flame} root @param {FlameData} data @param {string[]} words */
function describeMatches(root, data, words) {
    const found = data.byName.filter((_, place) => hasWords(data.names[place], words));
    const width = found.reduce((most, [base, other]) => Math.max(most, base + other), matchedWidth(root, words));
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
function titleOf(data, differential) {
    return `${differential ? "Differential flame graph" : "Flame graph"}: ${data.title}${data.metric === null ? "" : ` (${data.metric})`}`;
}

/** @param {FlameData[]} metrics The same stacks, weighed in each. @param {boolean} differential */
function flameCard(metrics, differential) {
    let [data] = metrics;
    let root = flameTree(data);
    const graph = element("div", { class: "flame" });
    const found = element("span", { class: "quiet", role: "status" });
    const count = element("p", { class: "note" });
    const negative = element("p", { class: "note" }, "Stacks of negative weight are left out.");
    /** @type {Map<Flame, HTMLElement>} */
    const drawn = new Map();
    /** @type {Map<Flame, Flame>} */
    const above = new Map();
    let zoomed = root;
    /** @type {string[]} */
    let search = [];
    let deepest = 0;

    /** @param {Flame} node @param {Flame | undefined} parent @param {number} depth @param {number} left @param {number} width */
    function place(node, parent, depth, left, width) {
        const box = withTip(button(differential ? changeLabel(node) : brief(node.name), () => zoom(node)), () => describe(node, data, differential));
        const colour = differential ? colourOfGrowth((node.other - node.base) / Math.max(node.base, node.other)) : node.isGroup ? PLAIN : colourOfName(node.name);
        const isMatch = search.length > 0 && (node.isGroup && node !== zoomed ? matchedWidth(node, search) > 0 : matches(node, search));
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
        found.textContent = search.length ? describeMatches(root, data, search) : "";
        negative.hidden = !data.hasNegative;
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

    /** Brings the widest match into view. @param {string[]} words */
    function find(words) {
        search = words;
        draw();
        const [widest] = [...drawn].filter(([, each]) => each.classList.contains("match")).sort(([a], [b]) => b.width - a.width);
        const top = widest?.[1].offsetTop ?? graph.scrollTop;
        if (top < graph.scrollTop || top + ROW_PIXELS > graph.scrollTop + graph.clientHeight) graph.scrollTop = top - graph.clientHeight / 2;
        return widest?.[1];
    }

    const reset = button("Reset zoom", () => zoom(root));
    const box = searchBox("Search", find);
    const menu = element("select", { "aria-label": "Metric" }, ...metrics.map((each) => element("option", {}, each.metric)));
    menu.addEventListener("change", () => {
        data = metrics[menu.selectedIndex];
        zoomed = root = flameTree(data);
        node.querySelector("h2")?.replaceChildren(titleOf(data, differential));
        find(search);
    });
    draw();
    const node = card(titleOf(data, differential), [found, reset, metrics.length > 1 && menu, box], graph,
        differential && legend([[colourOfGrowth(1), "more than in the base"], [PLAIN, "the same"], [colourOfGrowth(-1), "less"]]), count, negative,
        note(metrics.length > 1 && `The findings and tables are in ${metrics[0].metric}; --metric picks another for them.`),
        note((differential ? "Width is both sides together. A label's change includes callees, is for that place alone, and is not tested; its tip has the tables' totals. As there, a kernel that was replaced goes by its successor's name. " : "") +
            "Click or press Enter to zoom; arrow keys move."));
    return {
        node,
        names: data.names,
        /** @param {string} name */
        show(name) {
            box.value = name;
            zoomed = root;
            const widest = find([name.toLowerCase()]);
            node.scrollIntoView();
            widest?.focus({ preventScroll: true });
        },
    };
}

/** @param {FlameData[]} flames @param {boolean} differential */
export function flameCards(flames, differential) {
    const drawn = flames.filter((flame) => flame.nodes.length);
    return [...new Set(drawn.map((flame) => flame.title))].map((title) => flameCard(drawn.filter((flame) => flame.title === title), differential));
}
