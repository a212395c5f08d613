// Lanes over one stretch of time, which zooms and pans.
import { button, card, element, note, pointIn } from "#dom.js";
import { amount, brief, clamp, moment, quantity } from "#format.js";
import { laneOf } from "#lane.js";
import { rowsOf } from "#table.js";
import { withTip } from "#tips.js";
/** @import { Rows } from "#table.js" */

/**
 * @typedef {{from: number, to: number}} Stretch Times count from the layer's start.
 * @typedef {Stretch & {label: string, before?: string, after?: string}} Labelled A step, or a moment; a gap has its neighbours.
 * @typedef {{count: number, slices: number[], events: number[]}} LaneData See src/output/html/timeline_data.c.
 * @typedef {Rows & Stretch & {unit: string, lanes: LaneData[], names: string[], excerpts: (Stretch & {shortest: number})[], moments: Labelled[], steps: Labelled[], allSteps: number}} TimelineData
 * @typedef {Stretch & {showsEvents: boolean, showsAllRows: boolean, marked?: Labelled, zoom: (factor: number, around: number) => void}} View
 */

const FIRST_LANES = 10;
const FEW_EVENTS = 400;
const SHORTEST_VIEW = 20;
const MOST_STEP_BUTTONS = 100;

/** Dragging pans, and the wheel zooms while Ctrl is held. @param {HTMLCanvasElement} canvas @param {View} view @param {(from: number, to: number) => void} show */
function panAndZoom(canvas, view, show) {
    const timeAt = (/** @type {MouseEvent} */ event) => view.from + (pointIn(canvas, event).x * (view.to - view.from)) / canvas.clientWidth;
    /** @type {number | undefined} */
    let grabbed;
    canvas.addEventListener("pointerdown", (event) => {
        grabbed = timeAt(event);
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => grabbed !== undefined && show(view.from + grabbed - timeAt(event), view.to + grabbed - timeAt(event)));
    for (const ending of ["pointerup", "pointercancel"]) canvas.addEventListener(ending, () => (grabbed = undefined));
    canvas.addEventListener("dblclick", (event) => view.zoom(0.25, timeAt(event)));
    canvas.addEventListener("wheel", (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        view.zoom(2 ** clamp(event.deltaY / 100, -1, 1), timeAt(event));
    }, { passive: false });
}

/** @param {TimelineData} data @param {View} view @param {boolean} holdsAll */
function describeView(data, view, holdsAll) {
    const sliceLength = amount((data.to - data.from) / (data.lanes[0].slices.length / 2), data.unit);
    if (!view.showsEvents) return `Summed into slices of ${sliceLength}, each as tall as it was busy. ${holdsAll ? "Zoom in" : "Zoom in on a part that is marked under the axis"} for single events.`;
    const here = data.excerpts.filter((excerpt) => excerpt.from <= view.from && view.to <= excerpt.to);
    const shortest = Math.min(...here.map((excerpt) => excerpt.shortest));
    if (!here.length) return "The page holds single events only where the axis is marked. Faint bars are sums.";
    return shortest ? `Single events, but those shorter than ${amount(shortest, data.unit)} were left out here.` : "Single events.";
}

/** @param {Labelled | undefined} marked */
function describeMarked(marked) {
    return marked?.before ? `Before the marked gap ran ${brief(marked.before)}, and after it ${brief(marked.after ?? "")}.` : "";
}

/** A strip of the steps in view, and a menu of all. @param {TimelineData} data @param {(step: Labelled) => void} choose */
function stepsOf(data, choose) {
    const strip = element("div", { class: "steps" });
    const menu = element("select", { "aria-label": "Zoom to a step" }, element("option", {}, "Zoom to a step"), ...data.steps.map((step) => element("option", {}, step.label)));
    menu.addEventListener("change", () => menu.selectedIndex && choose(data.steps[menu.selectedIndex - 1]));
    return {
        menu,
        node: element("div", { class: "lane" }, element("span", { class: "quiet" }, "Steps, on the critical path"), strip),
        /** @param {View} view @param {(time: number) => number} at In percent of its width. */
        draw(view, at) {
            const inView = data.steps.filter((step) => step.to > view.from && step.from < view.to);
            menu.selectedIndex = data.steps.findIndex((step) => step === view.marked) + 1;
            if (inView.length > MOST_STEP_BUTTONS) return strip.replaceChildren(`${quantity(inView.length)} steps are in view. Zoom in, or choose one from the menu.`);
            strip.replaceChildren(...inView.map((step) => withTip(
                button(step.label, () => choose(step), { tabindex: "-1", style: `left: ${at(step.from)}%; width: ${at(step.to) - at(step.from)}%` }),
                () => `${step.label}\nat ${moment(step.from, step.to - step.from, data.unit)}, for ${amount(step.to - step.from, data.unit)}`)));
        },
    };
}

/** @param {TimelineData} data @param {string} layer */
export function timelineCard(data, layer) {
    const abouts = rowsOf(data).slice(0, data.lanes.length);
    const held = data.lanes.reduce((sum, lane) => sum + lane.events.length / 3, 0);
    const all = data.lanes.reduce((sum, lane) => sum + lane.count, 0);
    /** @type {View} */
    const view = { from: data.from, to: data.to, showsEvents: false, showsAllRows: false, zoom };
    const peakOf = (/** @type {string} */ measure) =>
        Math.max(...data.lanes.map((lane, i) => (abouts[i]?.measure === measure ? Math.max(...lane.slices.filter((_, at) => at % 2 === 0)) : 0)));
    const lanes = abouts.map((about, i) => laneOf(data, data.lanes[i], about, view, peakOf(about.measure)));
    const axis = element("div", { class: "axis" });
    const marks = element("div", { class: "held" });
    const status = element("p", { class: "note", role: "status" });
    const neighbours = element("p");
    const command = element("code");
    const steps = stepsOf(data, (step) => goTo({ from: step.from - (step.to - step.from) / 50, to: step.to + (step.to - step.from) / 50 }, step));

    /** @param {number} from @param {number} to */
    function show(from, to) {
        const span = Math.min(data.to - data.from, Math.max(SHORTEST_VIEW, to - from));
        view.from = clamp(from, data.from, data.to - span);
        view.to = view.from + span;
        const near = data.excerpts.filter((excerpt) => excerpt.from <= view.to && view.from <= excerpt.to);
        view.showsEvents = near.length > 0 && (all <= FEW_EVENTS || view.marked !== undefined || span <= (data.to - data.from) / 4);
        const at = (/** @type {number} */ time) => clamp((100 * (time - view.from)) / span, 0, 100);
        marks.replaceChildren(...(held < all ? near : []).map((each) => element("i", { style: `left: ${at(each.from)}%; width: ${at(each.to) - at(each.from)}%` })));
        axis.replaceChildren(...[0, 0.25, 0.5, 0.75, 1].map((part) => element("span", {}, moment(view.from + part * span, span, data.unit))));
        steps.draw(view, at);
        neighbours.textContent = describeMarked(view.marked);
        status.textContent = describeView(data, view, held === all);
        command.textContent = data.unit === "ns"
            ? `tsdb export ${/^\w[\w./-]*$/.test(layer) ? layer : "LAYER"} --format chrome --from ${moment(view.from, span / 1000, "ns")} --to ${moment(view.to, span / 1000, "ns")}`
            : "";
        levels.hidden = !view.showsEvents || !lanes.some((lane) => lane.isDeep);
        for (const lane of lanes) lane.repaint();
    }

    /** A time that is out of view is brought to the middle. @param {number} factor @param {number} around */
    function zoom(factor, around) {
        const span = view.to - view.from;
        const part = around < view.from || around > view.to ? 0.5 : (around - view.from) / span;
        show(around - part * span * factor, around + (1 - part) * span * factor);
    }

    /** @param {Stretch} stretch @param {Labelled} [marked] */
    function goTo(stretch, marked) {
        view.marked = marked;
        show(stretch.from, stretch.to);
    }

    /** @param {string} closed @param {string} open @param {(isOpen: boolean) => void} action */
    function toggle(closed, open, action) {
        const made = button(closed, () => {
            action(made.textContent === closed);
            made.textContent = made.textContent === closed ? open : closed;
        });
        return made;
    }

    const levels = toggle("Show deeper levels", "Hide deeper levels", (isOpen) => {
        view.showsAllRows = isOpen;
        show(view.from, view.to);
    });
    const rest = element("div", { hidden: "" }, ...lanes.slice(FIRST_LANES).map((lane) => lane.node));
    const pan = (/** @type {number} */ part) => show(view.from + part * (view.to - view.from), view.to + part * (view.to - view.from));
    const tools = [
        data.steps.length > 0 && steps.menu,
        levels,
        lanes.length > FIRST_LANES && toggle(`Show all ${lanes.length} lanes`, "Show fewer lanes", (isOpen) => (rest.hidden = !isOpen)),
        held < all && button("Single events", () => goTo({ from: data.excerpts[0].from, to: Math.min(data.excerpts[0].to, data.excerpts[0].from + (data.to - data.from) / 5) })),
        button("\u2190", () => pan(-0.5), { "aria-label": "Earlier" }),
        button("\u2192", () => pan(0.5), { "aria-label": "Later" }),
        button("+", () => zoom(0.5, (view.from + view.to) / 2), { "aria-label": "Zoom in" }),
        button("\u2212", () => zoom(2, (view.from + view.to) / 2), { "aria-label": "Zoom out" }),
        button("All", () => goTo(data), { "aria-label": "Show the whole timeline" }),
    ];
    const moments = data.moments.map((each) => {
        const length = each.to - each.from;
        const label = `${amount(length, data.unit)} at ${moment(each.from, length, data.unit)}: ${each.label}`;
        return element("li", {}, button(label, () => goTo({ from: Math.max(data.from, each.from - length), to: Math.min(data.to, each.to + length) }, each)));
    });
    for (const lane of lanes) panAndZoom(lane.canvas, view, show);
    show(data.from, data.to);
    return card("Timeline", tools, data.steps.length > 0 && steps.node, ...lanes.slice(0, FIRST_LANES).map((lane) => lane.node), rest,
        element("div", { class: "lane" }, element("span"), element("div", {}, marks, axis)), status, neighbours,
        moments.length > 0 && element("h3", {}, "The longest gaps and slow moments"), element("ul", { class: "moments" }, ...moments),
        note(held < all && `The page holds ${quantity(held)} of these lanes' ${quantity(all)} events singly; the rest are only summed.`),
        note(data.allSteps > data.steps.length && `Only the first ${quantity(data.steps.length)} of ${quantity(data.allSteps)} steps are marked.`),
        note(abouts[0].of_lanes > lanes.length && `These are the first ${lanes.length} of ${quantity(abouts[0].of_lanes)} lanes.`),
        element("p", { class: "note" }, "Drag to pan; double-click, or scroll with Ctrl held, to zoom. Times count from the layer's start. ", command));
}
