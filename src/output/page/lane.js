// One lane of a timeline. From afar it is slices, each as tall as it was busy; from close by it is single events.
import { LABEL_INK, PATH_COLOURS, colourOfName } from "#colours.js";
import { element, painted, pointIn } from "#dom.js";
import { amount, brief, clamp, duration, moment, share } from "#format.js";
import { showTipBelow, withTip } from "#tips.js";
/** @import { Row } from "#table.js" */
/** @import { LaneData, TimelineData, View } from "#timeline.js" */

/** @typedef {{from: number, to: number, name: string, row: number}} LaneEvent */

const SLICE_PIXELS = 22;
const ROW_PIXELS = 15;
const FIRST_ROWS = 6;
const NARROWEST_STEP = 4;

/** Each event takes the first row that is free, which puts children under their parents. @param {LaneData} lane @param {string[]} names */
function unpack(lane, names) {
    /** @type {LaneEvent[]} */
    const events = [];
    /** @type {number[]} */
    const ends = [];
    for (let at = 0, from = 0; at < lane.events.length; at += 3) {
        from += lane.events[at];
        let row = 0;
        while (row < ends.length && ends[row] > from) row++;
        ends[row] = from + lane.events[at + 1];
        events.push({ from, to: ends[row], name: names[lane.events[at + 2]], row });
    }
    return events;
}

/** @param {number} value @param {string} measure */
function describeAmount(value, measure) {
    return measure === "samples" ? amount(value, "samples") : `${duration(value)} ${measure}`;
}

/** @param {TimelineData} data @param {LaneData} lane @param {Row} about @param {View} view @param {number} peak The most in a slice of its measure. */
export function laneOf(data, lane, about, view, peak) {
    const events = unpack(lane, data.names);
    const sliceCount = lane.slices.length / 2;
    const sliceLength = (data.to - data.from) / sliceCount;
    const isCovered = about.measure !== "samples" && about.measure !== "stalled";
    const depth = events.reduce((most, event) => Math.max(most, event.row + 1), 1);
    const rows = () => (view.showsAllRows ? depth : Math.min(depth, FIRST_ROWS));
    const height = () => (view.showsEvents ? Math.max(SLICE_PIXELS, rows() * ROW_PIXELS) : SLICE_PIXELS);
    const colourOf = (/** @type {string} */ name) => (about.kind === "path" ? PATH_COLOURS[name.split(":")[0]] : colourOfName(name));
    const visible = () => (view.showsEvents ? events.filter((event) => event.to >= view.from && event.from <= view.to && event.row < rows()) : []);
    const xOf = (/** @type {number} */ time, /** @type {number} */ width) => (width * (time - view.from)) / (view.to - view.from);
    const isHeld = (/** @type {number} */ time) => view.showsEvents && data.excerpts.some((excerpt) => excerpt.from <= time && time <= excerpt.to);

    /** @param {CanvasRenderingContext2D} pen @param {number} width @param {string} colour */
    function paintSlices(pen, width, colour) {
        for (let slice = 0; slice < sliceCount; slice++) {
            const [value, name] = lane.slices.slice(2 * slice, 2 * slice + 2);
            const [left, right] = [0, 1].map((edge) => Math.round(clamp(xOf(data.from + (slice + edge) * sliceLength, width), -1, width + 1)));
            // Any activity at all stays visible, and so does a slice with empty neighbours.
            const tall = Math.max(3, height() * Math.min(1, value / (isCovered ? sliceLength : peak)));
            pen.fillStyle = about.kind === "path" && name >= 0 ? colourOf(data.names[name]) : colour;
            if (value > 0 && right >= 0) pen.fillRect(left, height() - tall, Math.max(lane.slices[2 * slice - 2] ? 1 : 2, right - left), tall);
        }
    }

    /** @param {CanvasRenderingContext2D} pen @param {number} width */
    function paintEvents(pen, width) {
        const rowHeight = height() / rows();
        const clamped = (/** @type {number} */ time) => clamp(xOf(time, width), 0, width);
        for (const excerpt of data.excerpts) pen.clearRect(clamped(excerpt.from), 0, clamped(excerpt.to) - clamped(excerpt.from), height());
        for (const event of visible()) {
            const left = clamped(event.from);
            const wide = clamped(event.to) - left;
            pen.fillStyle = colourOf(event.name);
            pen.fillRect(left, event.row * rowHeight, Math.max(1, wide - (wide > 4 ? 1 : 0)), rowHeight - 1);
            pen.fillStyle = LABEL_INK;
            if (wide > 30) pen.fillText(brief(event.name).slice(0, wide / 6.5), left + 3, (event.row + 0.5) * rowHeight + 3, wide - 6);
        }
    }

    const summary = describeAmount(about.total, about.measure);
    const { canvas, repaint } = painted({ "aria-label": `${about.label}: ${summary}. Arrow keys step through time, + and - zoom.` }, (pen, width, colour) => {
        pen.globalAlpha = view.showsEvents ? 0.3 : 1;
        paintSlices(pen, width, colour(about.kind === "gpu" || about.kind === "device" ? "accent" : "quiet"));
        pen.globalAlpha = 1;
        if (view.showsEvents) paintEvents(pen, width);
        pen.fillStyle = colour("ink");
        for (const step of about.kind === "path" ? data.steps : []) {
            if (xOf(step.to, width) - xOf(step.from, width) >= NARROWEST_STEP) for (const edge of [step.from, step.to]) pen.fillRect(Math.round(xOf(edge, width)), 0, 1, height());
        }
        pen.strokeStyle = colour("slower");
        pen.lineWidth = 2;
        if (view.marked) pen.strokeRect(xOf(view.marked.from, width), 1, xOf(view.marked.to, width) - xOf(view.marked.from, width), height() - 2);
        if (document.activeElement === canvas) paintPlace(pen, width, colour("ink"));
    }, height);

    /** @param {CanvasRenderingContext2D} pen @param {number} width @param {string} colour */
    function paintPlace(pen, width, colour) {
        const event = view.showsEvents ? current : undefined;
        const tall = event ? height() / rows() : height();
        const [left, right] = [event?.from ?? cursor, event?.to ?? cursor].map((time) => clamp(xOf(time, width), 1, width - 1));
        pen.strokeStyle = colour;
        pen.strokeRect(left, (event?.row ?? 0) * tall + 1, Math.max(1, right - left), tall - 2);
    }

    /** @param {LaneEvent} event */
    const describeEvent = ({ name, from, to }) =>
        `${about.label}\n${name}\nat ${moment(from, Math.min(to - from || Infinity, view.to - view.from), data.unit)}${to > from ? `, for ${amount(to - from, data.unit)}` : ""}`;

    /** @param {number} time */
    function describeSlice(time) {
        const slice = clamp(Math.floor((time - data.from) / sliceLength), 0, sliceCount - 1);
        const [value, name] = lane.slices.slice(2 * slice, 2 * slice + 2);
        const what = !value ? "idle" : isCovered ? `${share(Math.min(value, sliceLength), sliceLength)} ${about.kind === "path" ? "covered" : about.measure}` : describeAmount(value, about.measure);
        return `${about.label}\nat ${moment(time, view.to - view.from, data.unit)}: ${isHeld(time) ? "nothing" : `${what}\n${data.names[name] ?? ""}`}`;
    }

    /** The keyboard's place: an event if any are drawn, and else a time. @type {LaneEvent | undefined} */
    let current;
    let cursor = data.from;
    function describeCurrent() {
        const event = view.showsEvents ? (current ?? visible().findLast((each) => each.from <= cursor && cursor < each.to)) : undefined;
        return event ? describeEvent(event) : describeSlice(cursor);
    }

    withTip(canvas, (pointer) => {
        if (!pointer) return describeCurrent();
        const { x, y } = pointIn(canvas, pointer);
        const pixel = (view.to - view.from) / canvas.clientWidth;
        cursor = view.from + x * pixel;
        const distance = (/** @type {LaneEvent} */ event) => Math.max(event.from - cursor, cursor - event.to, 0);
        const near = visible().filter((event) => event.row === Math.floor((y * rows()) / height()) && distance(event) <= 3 * pixel);
        current = near.sort((a, b) => distance(a) - distance(b))[0];
        return describeCurrent();
    });

    /** To the next event, wherever it is; at either end, it stays. @param {number} step */
    function stepThroughEvents(step) {
        const shown = events.filter((event) => event.row < rows());
        const place = current && visible().includes(current) ? shown.indexOf(current) : -1;
        const ahead = step > 0 ? shown.find((event) => event.to >= view.from) : shown.findLast((event) => event.from <= view.to);
        current = place < 0 ? (ahead ?? shown.at(step > 0 ? -1 : 0)) : shown[clamp(place + step, 0, shown.length - 1)];
        if (current) cursor = current.from < view.from && current.to > view.from ? view.from : current.from;
    }

    canvas.addEventListener("keydown", (event) => {
        const step = ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0) * (event.shiftKey ? 20 : 1);
        const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || (!step && !factor)) return;
        event.preventDefault();
        if (step && view.showsEvents && events.length) stepThroughEvents(step);
        else cursor = clamp(cursor + (step * (view.to - view.from)) / 100, data.from, data.to);
        if (factor && !view.showsEvents) current = undefined;
        view.zoom(factor ?? 1, cursor);
        showTipBelow(canvas, describeCurrent, Math.max(0, xOf(cursor, canvas.clientWidth)));
    });
    for (const change of ["focus", "blur"]) canvas.addEventListener(change, repaint);
    const label = withTip(element("span", {}, about.label), () => about.label);
    return {
        canvas,
        repaint,
        isDeep: depth > FIRST_ROWS,
        node: element("div", { class: `lane ${about.kind}` }, label, canvas, element("span", { class: "number quiet" }, summary)),
    };
}
