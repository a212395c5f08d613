// A session with every kind of layer, and a headless browser to open its pages in.
// TSDB names the program, and TEST_BROWSER the browser's command: chromium, or firefox-esr. Playwright 1.66 cannot drive Firefox 153.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const source = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "tsdb-pages-"));
const program = resolve(process.env.TSDB ?? join(source, "build/tsdb"));
const session = join(folder, "session.db");

export const tsdb = (...words) => execFileSync(program, ["--db", session, ...words], { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
export const query = (sql) => JSON.parse(tsdb("query", "--format", "json", sql));

export function importText(name, text, ...flags) {
    writeFileSync(join(folder, "capture"), text);
    tsdb("import", join(folder, "capture"), "--name", name, ...flags);
}

export const span = (name, ts, dur, more = {}) => ({ ph: "X", cat: "cpu_op", name, pid: 1, tid: 1, ts, dur, ...more });
export const importEvents = (name, events, ...flags) => importText(name, JSON.stringify(events), ...flags);

execFileSync(join(source, "sample-traces/demo.sh"), [program, session], { stdio: "pipe" });

const command = process.env.TEST_BROWSER ?? "chromium";
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', command], { encoding: "utf8" }).trim();
export const isFirefox = command.includes("firefox");
const browser = await (isFirefox
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
});

/** Runs `use` on the page that a command writes, and fails on a console error or any request. */
export async function withPage(words, use, options = {}) {
    const file = join(folder, "page.html");
    try {
        tsdb(...words, "--format", "html", "-o", file);
    } catch (error) {
        if (error.status !== 3) throw error; // A gate that fails still writes its page.
    }
    assert.ok(statSync(file).size < 5e6);
    const page = await browser.newPage(options);
    page.setDefaultTimeout(20000);
    const troubles = [];
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => /\/page\.html(#|$)|^data:/.test(request.url()) || troubles.push(request.url()));
    try {
        await page.goto(pathToFileURL(file).href);
        await use(page);
        assert.doesNotMatch(await page.innerText("main"), /NaN|undefined|Infinity/);
    } finally {
        await page.close();
    }
    assert.deepEqual(troubles, []);
}

export const card = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });

/** Scrolling hides tips, so it is over before the pointer comes. */
export async function tipOf(target, options = {}) {
    await target.scrollIntoViewIfNeeded();
    await target.page().evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(done))));
    await target.page().mouse.move(0, 0);
    await target.hover(options);
    assert.ok(await target.page().isVisible("#tip"));
    return target.page().innerText("#tip");
}

/** Presses a key, and gives the tip that it brings. */
export async function tipAfter(page, key) {
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(done))));
    return page.innerText("#tip");
}

/** A table's rows as they are shown, by their headings. */
export async function shownRows(section) {
    const all = section.getByRole("button", { name: /^Show all \d/ });
    if (await all.isVisible()) await all.click();
    return section.locator("table").first().evaluate((table) => {
        const [headings, ...rows] = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent));
        return rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [headings[at], cell])));
    });
}

const SCALES = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, B: 1, kB: 1e3, MB: 1e6, GB: 1e9 };

/** The first figure in a text, in ns, bytes or plain numbers. */
export function figureIn(text) {
    const [, digits, unit] = text.match(/([-+]?\d[\d,.]*) ?(?:(ns|us|ms|s|B|kB|MB|GB)\b)?/);
    return Number(digits.replaceAll(",", "")) * (SCALES[unit] ?? 1);
}

/** Pages show four digits. */
export function assertShows(text, value) {
    assert.ok(Math.abs(figureIn(text) - value) <= Math.abs(value) / 1000, `"${text}" is not ${value}`);
}
