// Reads the page's data, and draws a comparison or the chosen layer.
import { comparisonPage } from "#comparison.js";
import { byId, element } from "#dom.js";
import { layerPage } from "#layer.js";
/** @import { LayerData } from "#layer.js" */

/** @param {string} title @param {string} what @param {(Node | undefined)[]} parts */
function showPage(title, what, parts) {
    document.title = `${title} \u00b7 tsdb`;
    byId("top").querySelector("h1")?.remove();
    byId("top").prepend(element("h1", {}, `${title} `, element("small", {}, `tsdb ${what}`)));
    byId("content").replaceChildren(...parts.filter((part) => part !== undefined));
}

/** @param {LayerData[]} layers @param {number} omitted */
function showLayers(layers, omitted) {
    const names = layers.map((layer) => layer.sections[0].layer);
    const choice = element("select", {}, ...names.map((name) => element("option", {}, name)));
    const show = () => showPage(names[choice.selectedIndex], "report", layerPage(layers[choice.selectedIndex], layers));
    choice.addEventListener("change", show);
    if (layers.length > 1) byId("top").append(element("label", {}, `Layer (${layers.length}${omitted ? ` of ${layers.length + omitted}` : ""}) `, choice));
    show();
}

const data = JSON.parse(byId("data").textContent ?? "");
if (data.comparison) showPage(data.comparison.title, "compare", comparisonPage(data.comparison));
else showLayers(data.layers, data.omitted);
