// Building the page. Text from a capture only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string | null | false)} children
 */
export function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    for (const child of children) if (child) made.append(child);
    return made;
}

/** @param {string | Node} label @param {() => void} action @param {Record<string, string>} attributes */
export function button(label, action, attributes = {}) {
    const made = element("button", { type: "button", ...attributes }, label);
    made.addEventListener("click", action);
    return made;
}

/** @param {string} label @param {(words: string[]) => void} action Gets the words in lower case. */
export function searchBox(label, action) {
    const box = element("input", { type: "search", placeholder: label, "aria-label": label });
    box.addEventListener("input", () => action(box.value.toLowerCase().split(/\s+/).filter(Boolean)));
    return box;
}

/** @param {string} text @param {string[]} words */
export function hasWords(text, words) {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
}

/** @param {string} title @param {(Node | null | false)[]} tools @param {...(Node | null | false)} body */
export function card(title, tools, ...body) {
    return element("section", {}, element("div", { class: "bar-of-tools" }, element("h2", {}, title), ...tools), ...body);
}

/** @param {string | null | false} text */
export function note(text) {
    return text ? element("p", { class: "note" }, text) : null;
}

/** @param {string} label @param {string} value @param {Node | string} detail */
export function figure(label, value, detail) {
    return element("div", { class: "figure" }, element("span", { class: "quiet" }, label), element("b", {}, value), detail);
}

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text @param {string} look */
export function sentence(text, look = "") {
    return text ? element("p", { class: look }, text) : null;
}

/** @param {[string, string][]} entries A colour, as CSS, and what it stands for. */
export function legend(entries) {
    return element("ul", { class: "legend" }, ...entries.map(([colour, label]) => element("li", {}, element("i", { style: `background: ${colour}` }), label)));
}

/**
 * A canvas that is painted again when its width or the theme changes.
 * @param {Record<string, string | number>} attributes
 * @param {(pen: CanvasRenderingContext2D, width: number, colour: (name: string) => string) => void} paint In CSS pixels.
 * @param {() => number} height
 */
export function painted(attributes, paint, height) {
    const canvas = element("canvas", { tabindex: 0, role: "img", ...attributes });
    let paintedWidth = 0;
    function repaint() {
        canvas.style.height = `${height()}px`;
        paintedWidth = canvas.clientWidth;
        canvas.width = Math.round(paintedWidth * devicePixelRatio);
        canvas.height = Math.round(height() * devicePixelRatio);
        const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        const style = getComputedStyle(canvas);
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.font = "11px system-ui, sans-serif";
        if (paintedWidth) paint(pen, paintedWidth, (name) => style.getPropertyValue(`--${name}`));
    }
    canvas.style.height = `${height()}px`;
    new ResizeObserver(() => canvas.clientWidth !== paintedWidth && repaint()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
    return { canvas, repaint };
}

/** Where a pointer is, from an element's top left corner. @param {Element} target @param {MouseEvent} event */
export function pointIn(target, event) {
    const box = target.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
}
