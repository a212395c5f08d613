// Reads the page's data, and draws a comparison, a trend or the chosen layer.
import { comparisonPage } from "#comparison.js";
import { byId, element } from "#dom.js";
import { subjectPage } from "#layer.js";
import { hideTip } from "#tips.js";
import { trendPage } from "#trend.js";
/** @import { Subject } from "#layer.js" */

/** @param {string} title @param {string} what @param {(Node | null | undefined | false)[]} parts */
function showPage(title, what, parts) {
    hideTip();
    document.title = `${title} \u00b7 tsdb`;
    byId("top").querySelector("h1")?.remove();
    byId("top").prepend(element("h1", {}, `${title} `, element("small", {}, `tsdb ${what}`)));
    const narrowed = JSON.parse(byId("narrowed").textContent ?? "");
    byId("content").replaceChildren(...[narrowed && element("p", { class: "remark" }, narrowed), ...parts].filter((part) => part instanceof Node));
}

/** The address says which is shown, so that links, Back and reloading all keep it. @param {{subjects: Subject[], omitted: number}} report */
function showReport(report) {
    const { subjects, omitted } = report;
    const names = subjects.map((subject) => (subject.isRun ? `run ${subject.name}` : subject.name));
    const links = subjects.map((subject) => `#${subject.isRun ? "run" : "layer"}=${encodeURIComponent(subject.name).replaceAll("'", "%27")}`);
    const choice = element("select", { autocomplete: "off" }, ...names.map((name) => element("option", {}, name)));
    const link = element("a", {}, "Link");
    /** Pages are kept, so that one which is come back to is as it was left. @type {ReturnType<typeof subjectPage>[]} */
    const pages = [];
    const linkTo = (/** @type {string} */ layer) => links[subjects.findIndex((subject) => !subject.isRun && subject.name === layer)];
    // Browsers and people escape an address in different ways.
    const [kinds, asked] = [["layer", "run"], () => new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"))];
    const placeAsked = () => (kinds.some((kind) => asked().has(kind)) ? subjects.findIndex((subject) => asked().get(kinds[subject.isRun]) === subject.name) : 0);
    function show() {
        const at = (choice.selectedIndex = placeAsked());
        link.hidden = at < 0;
        if (at < 0) {
            const name = asked().get("layer") ?? asked().get("run");
            return showPage("Not on this page", "report", [element("p", { class: "remark" }, `This page has no ${asked().has("layer") ? "layer" : "run"} named ${name}. `,
                omitted ? "It holds only some layers; name that one to tsdb report. " : "", element("a", { href: links[0] }, `Show ${names[0]}`))]);
        }
        link.href = links[at];
        showPage(names[at], "report", (pages[at] ??= subjectPage(subjects[at], linkTo)));
    }
    choice.addEventListener("change", () => {
        history.pushState(null, "", links[choice.selectedIndex]);
        show();
    });
    addEventListener("hashchange", () => {
        show();
        scrollTo(0, 0);
    });
    addEventListener("pageshow", () => (choice.selectedIndex = placeAsked()));
    const layers = subjects.filter((subject) => !subject.isRun).length;
    if (subjects.length > 1) byId("top").append(element("label", {}, `Layer (${layers}${omitted ? ` of ${layers + omitted}` : ""}) `, choice), link);
    show();
}

const data = JSON.parse(byId("data").textContent ?? "");
if (data.comparison) showPage(data.comparison.title, "compare", comparisonPage(data.comparison));
else if (data.trend) showPage(data.trend.title, "trend", trendPage(data.trend));
else showReport(data);
