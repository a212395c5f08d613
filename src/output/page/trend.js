// The page of a trend: each headline over the runs, with its spread and the points where a level changed.
import { blameOf } from "#comparison.js";
import { card, element, legend, note, painted, pointIn, sentence } from "#dom.js";
import { amount } from "#format.js";
import { tableCard } from "#table.js";
import { showTipBelow, withTip } from "#tips.js";
/** @import { Blame } from "#comparison.js" */
/** @import { Rows } from "#table.js" */

/**
 * @typedef {{name: string, unit: string, runs: (number[] | null)[]}} Series A run is the mean, least and most of its repeats.
 * @typedef {Rows & {title: string, calm: string, runs: string[], series: Series[], shifts: (Blame & {run: number, sentence?: string})[]}} TrendData
 */

const HEIGHT = 170;
const MARGIN = { left: 72, top: 8, bottom: 8 };

/** The stretches between changes, each with the least and the most of its runs. @param {Series} series @param {number[]} shifts */
function levelsOf(series, shifts) {
    return [0, ...shifts].map((from, at) => {
        const to = shifts[at] ?? series.runs.length;
        const means = series.runs.slice(from, to).flatMap((run) => (run ? [run[0]] : []));
        return { from, to, least: means.reduce((a, b) => Math.min(a, b), Infinity), most: means.reduce((a, b) => Math.max(a, b), -Infinity) };
    });
}

/** @param {TrendData} data @param {Series} series */
function seriesCard(data, series) {
    const shifts = data.shifts.map((shift) => shift.run);
    const known = series.runs.filter((run) => run !== null);
    const [least, most] = [known.reduce((low, run) => Math.min(low, run[1]), Infinity), known.reduce((high, run) => Math.max(high, run[2]), -Infinity)];
    const yOf = (/** @type {number} */ value) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (most > least ? (most - value) / (most - least) : 0.5);
    let current = 0;

    const { canvas } = painted({ "aria-label": `${series.name} over the runs. Arrow keys move.` }, (pen, width, colour) => {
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
    }, () => HEIGHT);

    function describe(/** @type {PointerEvent | undefined} */ pointer = undefined) {
        if (pointer) current = Math.floor(((pointIn(canvas, pointer).x - MARGIN.left) * series.runs.length) / (canvas.clientWidth - MARGIN.left));
        current = Math.max(0, Math.min(series.runs.length - 1, current));
        const [mean, low, high] = series.runs[current]?.map((value) => amount(value, series.unit)) ?? ["none"];
        return `${data.runs[current]}: ${mean}${low === high ? "" : `, from ${low} to ${high}`}${shifts.includes(current) ? "\nthe first run after a change" : ""}`;
    }

    withTip(canvas, describe).addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        current += step;
        showTipBelow(canvas, describe);
    });
    return card(series.name, [], canvas,
        element("div", { class: "axis", style: `margin-left: ${MARGIN.left}px` }, element("span", {}, data.runs[0]), element("span", {}, data.runs.at(-1) ?? "")));
}

/** @param {TrendData} data */
export function trendPage(data) {
    const told = data.shifts.filter((shift) => shift.sentence);
    return [
        element("section", { class: "answer" }, sentence(data.calm, "lead"), note(told.length < data.shifts.length && "Earlier changes are only marked."),
            ...told.flatMap((shift) => [sentence(shift.sentence ?? "", "lead"), ...blameOf(shift)])),
        legend([["var(--accent)", "a run, and the range of its repeats"], ["var(--line)", "the range of the runs between changes"], ["var(--slower)", "a change in any figure"]]),
        note("The axes do not start at 0."),
        ...data.series.map((series) => seriesCard(data, series)),
        data.rows.length > 0 && tableCard({ ...data, title: "All changes" }, { columns: "name run tags verdict percent before after kind blame through path structure p_adjusted".split(" ") }),
    ];
}
