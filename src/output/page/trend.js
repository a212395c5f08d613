// The page of a trend: each headline and blamed name over the runs, with its spread and the points where a level changed.
import { blameOf } from "#blame.js";
import { axis, chart } from "#chart.js";
import { card, element, legend, note, sentence } from "#dom.js";
import { amount, brief, clamp } from "#format.js";
import { rowsOf, tableCard } from "#table.js";
import { withTip } from "#tips.js";
/** @import { Blame } from "#blame.js" */
/** @import { Rows } from "#table.js" */

/**
 * @typedef {{name: string, kind: string, unit: string, runs: (number[] | null)[]}} Series A run is the mean, least and most of its repeats.
 * @typedef {Rows & {title: string, calm: string, runs: string[], series: Series[], shifts: (Blame & {run: number, name: string, sentence?: string})[]}} TrendData
 */

const HEIGHT = 170;
const MARGIN = { left: 72, top: 8, bottom: 8 };
const MOST_LABEL_ROWS = 3;

/** The stretches between changes, each with the least and the most of its runs. @param {Series} series @param {number[]} shifts */
function levelsOf(series, shifts) {
    return [0, ...shifts].map((from, at) => {
        const to = shifts[at] ?? series.runs.length;
        const means = series.runs.slice(from, to).flatMap((run) => (run ? [run[0]] : []));
        return { from, to, least: means.reduce((a, b) => Math.min(a, b), Infinity), most: means.reduce((a, b) => Math.max(a, b), -Infinity) };
    });
}

/** Each is beside its line, and has the room up to the next in its row. @param {TrendData} data */
function shiftLabels(data) {
    const rows = Math.min(MOST_LABEL_ROWS, data.shifts.length);
    const at = (/** @type {number} */ place) => (100 * (data.shifts[place]?.run ?? (place < 0 ? 0 : data.runs.length))) / data.runs.length;
    return element("div", { class: "shifts", style: `margin-left: ${MARGIN.left}px; height: ${1.5 * rows}em` }, ...data.shifts.map((shift, place) => {
        const isLast = place + rows >= data.shifts.length;
        const goesLeft = isLast && 100 - at(place) < (at(place) - at(place - rows)) / 2;
        const room = goesLeft ? at(place) - at(place - rows) : at(place + rows) - at(place);
        const side = goesLeft ? `right: ${100 - at(place)}%; border-width: 0 2px 0 0` : `left: ${at(place)}%`;
        return withTip(element("span", { style: `${side}; max-width: ${room}%; top: ${1.5 * (place % rows)}em` }, data.runs[shift.run]), () => data.runs[shift.run]);
    }));
}

/** @param {TrendData} data @param {Series} series */
function seriesCard(data, series) {
    const shifts = data.shifts.map((shift) => shift.run);
    const known = series.runs.filter((run) => run !== null);
    const [least, most] = [known.reduce((low, run) => Math.min(low, run[1]), Infinity), known.reduce((high, run) => Math.max(high, run[2]), -Infinity)];
    const yOf = (/** @type {number} */ value) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (most > least ? (most - value) / (most - least) : 0.5);
    let current = 0;

    const { node } = chart(`${series.name} over the runs`, HEIGHT, (pen, width, colour) => {
        const xOf = (/** @type {number} */ run) => MARGIN.left + ((width - MARGIN.left) * run) / series.runs.length;
        for (const level of levelsOf(series, shifts)) {
            pen.fillStyle = colour("line");
            if (level.most >= level.least) pen.fillRect(xOf(level.from), yOf(level.most) - 1, xOf(level.to) - xOf(level.from), yOf(level.least) - yOf(level.most) + 2);
            pen.fillStyle = colour("slower");
            if (level.from) pen.fillRect(xOf(level.from) - 1, 0, 2, HEIGHT);
        }
        pen.fillStyle = colour("accent");
        series.runs.forEach((run, at) => {
            if (!run) return;
            pen.fillRect(xOf(at + 0.5) - 0.5, yOf(run[2]), 1, yOf(run[1]) - yOf(run[2]));
            pen.beginPath();
            pen.arc(xOf(at + 0.5), yOf(run[0]), series.runs.length > 100 ? 1.5 : 3.5, 0, 2 * Math.PI);
            pen.fill();
        });
        pen.fillStyle = colour("quiet");
        for (const value of new Set([least, (least + most) / 2, most])) pen.fillText(amount(value, series.unit), 0, yOf(value) + 4, MARGIN.left - 6);
    }, {
        point: (x, _, width) => (current = clamp(Math.floor(((x - MARGIN.left) * series.runs.length) / (width - MARGIN.left)), 0, series.runs.length - 1)),
        step: (right) => (current = clamp(current + right, 0, series.runs.length - 1)),
        box: (width) => ({ x: MARGIN.left + ((width - MARGIN.left) * (current + 0.5)) / series.runs.length - 7, y: yOf(series.runs[current]?.[0] ?? least) - 7, width: 14, height: 14 }),
        describe() {
            const [mean, low, high] = series.runs[current]?.map((value) => amount(value, series.unit)) ?? ["none"];
            return `${data.runs[current]}: ${mean}${low === high ? "" : `, from ${low} to ${high}`}${shifts.includes(current) ? "\nthe first run after a change" : ""}`;
        },
    });
    return card(series.kind === "headline" ? series.name : `${brief(series.name)} (${series.kind})`, [], shiftLabels(data), node, axis(MARGIN.left, [data.runs[0], data.runs.at(-1) ?? ""]));
}

/** @param {TrendData} data */
export function trendPage(data) {
    const rows = rowsOf(data);
    const told = data.shifts.filter((shift) => shift.sentence);
    return [
        element("section", { class: "answer" }, sentence(data.calm, "lead"), note(told.length < data.shifts.length && "Earlier changes are only marked."),
            ...told.flatMap((shift) => [sentence(shift.sentence ?? "", "lead"), ...blameOf(shift, rows.filter((row) => row.run === shift.name))])),
        legend([["var(--accent)", "a run, and the range of its repeats"], ["var(--line)", "the range of the runs between changes"], ["var(--slower)", "a change in any figure"]]),
        note("The axes do not start at 0. A blamed name's chart shows its total, which for a function includes what it calls."),
        ...data.series.map((series) => seriesCard(data, series)),
        data.rows.length > 0 && tableCard({ ...data, title: "All changes" }, { columns: "name run tags verdict percent before after kind blame through path structure p_adjusted".split(" ") }),
    ];
}
