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

/** @param {string} label @param {() => void} action @param {Record<string, string>} attributes */
export function button(label, action, attributes = {}) {
    const made = element("button", { type: "button", ...attributes }, label);
    made.addEventListener("click", action);
    return made;
}

/** @param {string} label @param {(text: string) => void} action Gets the text in lower case. */
export function searchBox(label, action) {
    const box = element("input", { type: "search", placeholder: label, "aria-label": label });
    box.addEventListener("input", () => action(box.value.toLowerCase()));
    return box;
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

/** @param {string} text @param {number} x @param {number} y */
export function showTip(text, x, y) {
    const tip = byId("tip");
    tip.textContent = text;
    tip.hidden = false;
    tip.style.left = "0";
    const { width, height } = tip.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - width - 4))}px`;
    tip.style.top = `${y + height + 24 > innerHeight ? y - height - 28 : y + 16}px`;
}

export function hideTip() {
    byId("tip").hidden = true;
}

/**
 * Shows details on hover, touch and keyboard focus alike.
 * @template {HTMLElement} Target
 * @param {Target} target @param {() => string} describe
 */
export function withTip(target, describe) {
    target.addEventListener("pointermove", (event) => showTip(describe(), event.clientX, event.clientY));
    target.addEventListener("focus", () => {
        const box = target.getBoundingClientRect();
        showTip(describe(), box.left, box.bottom - 10);
    });
    target.addEventListener("pointerleave", hideTip);
    target.addEventListener("blur", hideTip);
    return target;
}
