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
    function show() {
        const at = (choice.selectedIndex = Math.max(0, links.indexOf(location.hash)));
        link.href = links[at];
        showPage(names[at], "report", subjectPage(subjects[at]));
    }
    choice.addEventListener("change", () => {
        history.pushState(null, "", links[choice.selectedIndex]);
        show();
    });
    addEventListener("hashchange", show);
    addEventListener("pageshow", () => (choice.selectedIndex = Math.max(0, links.indexOf(location.hash))));
    const layers = subjects.filter((subject) => !subject.isRun).length;
    if (subjects.length > 1) byId("top").append(element("label", {}, `Layer (${layers}${omitted ? ` of ${layers + omitted}` : ""}) `, choice), link);
    show();
}

const data = JSON.parse(byId("data").textContent ?? "");
if (data.comparison) showPage(data.comparison.title, "compare", comparisonPage(data.comparison));
else if (data.trend) showPage(data.trend.title, "trend", trendPage(data.trend));
else showReport(data);
