// The one tip of a page. It follows a mouse, a finger and the keyboard alike.
import { byId } from "#dom.js";

/** @param {string} text @param {number} x @param {number} y */
export function showTip(text, x, y) {
    const tip = byId("tip");
    tip.textContent = text;
    tip.hidden = false;
    tip.style.left = "0";
    const { width, height } = tip.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - width - 4))}px`;
    tip.style.top = `${Math.max(4, y + height + 24 > innerHeight ? y - height - 28 : y + 16)}px`;
}

export function hideTip() {
    byId("tip").hidden = true;
}

/** Taking the focus can scroll, which hides tips, so this waits for that. @param {Element} target @param {() => string} describe */
export function showTipBelow(target, describe, x = 0) {
    requestAnimationFrame(() => {
        const box = target.getBoundingClientRect();
        if (document.activeElement === target) showTip(describe(), box.left + x, box.bottom - 10);
    });
}

/**
 * @template {HTMLElement} Target
 * @param {Target} target @param {(pointer?: PointerEvent) => string} describe Gets no pointer for the keyboard.
 */
export function withTip(target, describe) {
    const follow = (/** @type {PointerEvent} */ event) => showTip(describe(event), event.clientX, event.clientY);
    target.addEventListener("pointerdown", follow);
    target.addEventListener("pointermove", follow);
    target.addEventListener("focus", () => target.matches(":focus-visible") && showTipBelow(target, describe));
    // A finger leaves as soon as it is lifted, and its tip is still to be read.
    target.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hideTip());
    target.addEventListener("keydown", (event) => event.key === "Tab" && hideTip());
    return target;
}

addEventListener("scroll", hideTip, true);
addEventListener("pointerdown", hideTip, true);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip(), true);
