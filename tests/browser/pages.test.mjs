// Opens the pages of all five formats in headless Chromium and clicks through them.
// TSDB names the program, and CHROMIUM the browser if it is not on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const source = fileURLToPath(new URL("../..", import.meta.url));
const program = resolve(process.env.TSDB ?? join(source, "build/tsdb"));
const folder = mkdtempSync(join(tmpdir(), "tsdb-pages-"));
const session = join(folder, "session.db");
const tsdb = (...words) => execFileSync(program, ["--db", session, ...words], { encoding: "utf8", stdio: "pipe" });

const HOSTILE = "</script><img src=x onerror=\"document.title='hit'\"><!--";
execFileSync(join(source, "sample-traces/demo.sh"), [program, session], { stdio: "pipe" });
writeFileSync(join(folder, "hostile.json"), JSON.stringify([{ ph: "X", cat: "cpu_op", name: HOSTILE, pid: HOSTILE, tid: 1, ts: 0, dur: 5 }]));
writeFileSync(join(folder, "empty.json"), "[]");
tsdb("import", join(folder, "hostile.json"), "--name", HOSTILE);
tsdb("import", join(folder, "empty.json"), join(source, "tests/cases/xctrace/flat-backtrace.xml"));

const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
});

/** Runs `use` on the page that a command writes, and fails on a console error or any request. */
async function withPage(words, use, options = {}) {
    const file = join(folder, "page.html");
    tsdb(...words, "--format", "html", "-o", file);
    const page = await browser.newPage(options);
    const troubles = [];
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => request.url().endsWith("/page.html") || troubles.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await use(page);
    assert.doesNotMatch(await page.innerText("main"), /NaN|undefined|Infinity/);
    await page.close();
    assert.deepEqual(troubles, []);
}

const card = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });

async function clickThrough(page) {
    for (const selector of ["button[aria-pressed]", "th:last-child button", "td button", ".flame button:nth-child(2)"]) {
        for (const target of (await page.locator(selector).all()).slice(0, 4)) if (await target.isVisible()) await target.click();
    }
    for (const target of (await page.locator("canvas:visible, .histogram [tabindex], .change").all()).slice(0, 2)) {
        await target.hover();
        assert.ok(await page.isVisible("#tip"));
    }
}

const PARTS = {
    "simulated-cuda": ["Timeline", "Where the GPU's time goes", "Top ops", "Flame graph: GPU time", "Flame graph: CPU self time"],
    "simulated-gpu-intervals": ["Timeline", "Costliest command buffers", "Import notes"],
    "flat-backtrace": ["Timeline", "Flame graph: Samples"],
    "simulated-metal": ["Timeline", "Costliest encoders"],
    "simulated-etw": ["Timeline", "Histogram: Frame times", "Flame graph: Samples"],
    "simulated-stalls": ["Timeline", "Histogram: Stall lengths", "Flame graph: Stalled time"],
};

for (const [layer, parts] of Object.entries(PARTS)) {
    test(`the report of ${layer} has its own parts, and fits a phone in the dark`, () =>
        withPage(["report", layer], async (page) => {
            const titles = await page.locator("h2").allInnerTexts();
            assert.deepEqual(parts.filter((part) => !titles.includes(part)), []);
            assert.equal(titles.includes("Top ops"), layer === "simulated-cuda");
            await clickThrough(page);
            assert.ok(await page.evaluate(() => globalThis.document.documentElement.scrollWidth <= globalThis.innerWidth));
        }, { viewport: { width: 380, height: 800 }, colorScheme: "dark" }));

    test(`the comparison of ${layer} has a differential flame graph`, () =>
        withPage(["compare", layer, layer], async (page) => {
            assert.match(await page.innerText("main"), /Differential flame graph/);
            await clickThrough(page);
        }));
}

test("tables sort, filter, open and give SQL that runs", () =>
    withPage(["report", "simulated-cuda"], async (page) => {
        const ops = card(page, "Top ops");
        const first = () => ops.locator("tbody td").first().innerText();
        const query = (sql) => JSON.parse(tsdb("query", "--format", "json", sql));
        await ops.getByRole("button", { name: "SQL" }).click();
        const rows = query(await ops.locator("pre").innerText());
        assert.equal(await first(), rows[0].op_name);
        await ops.locator("td button").first().click();
        assert.match(await ops.locator("tr.inner").innerText(), /kernel name/);
        await ops.getByRole("button", { name: "cpu", exact: true }).click();
        assert.equal(await first(), rows.sort((a, b) => b.cpu_ns - a.cpu_ns)[0].op_name);
        await ops.getByRole("searchbox").fill("GELU");
        assert.match(await first(), /gelu/i);
    }));

test("the flame graph searches, and zooms by keyboard", () =>
    withPage(["report", "simulated-stalls"], async (page) => {
        const flame = card(page, "Flame graph: Stalled time");
        const frames = flame.locator(".flame button");
        const count = await frames.count();
        await flame.getByRole("searchbox").fill("0x");
        assert.equal(await flame.getByRole("status").innerText(), "100.0% matches");
        for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
        assert.ok((await frames.count()) < count);
        await page.keyboard.press("Escape");
        assert.equal(await frames.count(), count);
    }));

test("a comparison of runs shows intervals and verdicts in words", () =>
    withPage(["compare", "fused", "by-hand"], async (page) => {
        const change = page.locator(".change", { hasText: "aten::mul" }).first();
        assert.match(await change.innerText(), /slower \+\d/);
        assert.equal(await change.locator(".interval").count(), 1);
        await clickThrough(page);
    }));

test("every layer of a session can be chosen, and names stay text", () =>
    withPage(["report"], async (page) => {
        for (const name of await page.locator("option").allInnerTexts()) {
            await page.selectOption("select", { label: name });
            assert.ok((await page.innerText("h1")).startsWith(name));
        }
        await page.selectOption("select", { label: HOSTILE });
        await clickThrough(page);
        assert.equal(await card(page, "Top ops").locator("td").first().textContent(), HOSTILE);
        assert.equal(await page.locator("img").count(), 0);
    }));
