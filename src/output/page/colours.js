// The colours of flames and events. They are pale in both themes, and their labels are always dark.

export const LABEL_INK = "#14181f";
export const PLAIN = "rgb(214 218 224)";

/** @param {string} name */
export function colourOfName(name) {
    let hash = 7;
    for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 997;
    return `hsl(${12 + (hash % 40)} ${60 + (hash % 25)}% 76%)`;
}

/** @param {number} growth From -1 for gone to 1 for new. */
export function colourOfGrowth(growth) {
    const strength = Math.min(1, 2.5 * Math.abs(growth));
    const [plain, full] = [[214, 218, 224], growth > 0 ? [255, 138, 76] : [92, 170, 245]];
    return `rgb(${plain.map((part, i) => Math.round(part + strength * (full[i] - part))).join(" ")})`;
}

/** @type {Record<string, string>} */
export const PATH_COLOURS = {
    compute: "#7fb0f7",
    communication: "#c9a2f5",
    memory: "#5fd0c3",
    launch_gap: "#b9bfc9",
    host: "#f5b461",
    input: "#f58f9b",
    unrecorded: "#e2e5ea",
};
