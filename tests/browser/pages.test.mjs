// The pages behave: by mouse, finger and keyboard, on a phone and in the dark.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { card, figureIn, importEvents, importText, isFirefox, query, shownRows, source, span, tipAfter, tipOf, tsdb, withPage } from "./support.mjs";

const HOSTILE = "</script><img src=x onerror=\"document.title='hit'\"><!--";
const LONG_NAME = `kernel<${"a_long_template_argument, ".repeat(12)}the_end>`;
const PHONE = { viewport: { width: 390, height: 800 }, colorScheme: "dark" };
const kernel = (name, device, ts, dur, more = {}) => span(name, ts, dur, { cat: "kernel", pid: device, tid: 7, args: { device, stream: 7 }, ...more });

importEvents(HOSTILE, [span(HOSTILE, 0, 5, { pid: HOSTILE })]);
importText("empty", "[]");
importEvents("two-gpus", [
    span("PyTorch Profiler (0)", 0, 2e6, { cat: "Trace", pid: "Spans", tid: "PyTorch Profiler" }),
    span("work", 1e6, 47140, { pid: 9 }), span("other", 1e6 - 20, 10, { pid: 8 }),
    kernel(LONG_NAME, 0, 1e6, 100), kernel("late", 0, 1.04e6, 100), kernel("b", 1, 1e6, 200),
    kernel("phase", 0, 1e6, 40100, { cat: "gpu_user_annotation", args: {} }),
]);
tsdb("import", join(source, "tests/cases/xctrace/flat-backtrace.xml"));

async function clickThrough(page) {
    for (const selector of ["button[aria-pressed]", "th:first-child button", "td button", ".flame button:nth-child(2)", ".moments button"]) {
        for (const target of (await page.locator(selector).all()).slice(0, 2)) if (await target.isVisible()) await target.click();
    }
    for (const target of (await page.locator("canvas:visible, .histogram [tabindex], .change").all()).slice(0, 2)) assert.ok(await tipOf(target));
}

const PARTS = {
    "simulated-cuda": ["Timeline", "Where the GPU's time goes", "Top ops", "Flame graph: GPU time under ops", "Flame graph: CPU time, callees included"],
    "simulated-gpu-intervals": ["Timeline", "Costliest command buffers", "Import notes"],
    "flat-backtrace": ["Timeline", "Flame graph: stacks (time)"],
    "simulated-metal": ["Timeline", "Costliest encoders"],
    "simulated-etw": ["Timeline", "Histogram: Frame times", "Flame graph: stacks (samples)"],
    "simulated-stalls": ["Timeline", "Histogram: Stall lengths", "Flame graph: stacks (stalled)"],
};

for (const [layer, parts] of Object.entries(PARTS)) {
    test(`the report of ${layer} has its own parts, and fits a phone in the dark`, () =>
        withPage(["report", layer], async (page) => {
            const titles = await page.locator("h2").allInnerTexts();
            assert.deepEqual(parts.filter((part) => !titles.includes(part)), []);
            assert.equal(titles.includes("Top ops"), layer === "simulated-cuda");
            await clickThrough(page);
            assert.ok(await page.evaluate(() => globalThis.document.documentElement.scrollWidth <= globalThis.innerWidth));
        }, PHONE));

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
        await ops.getByRole("button", { name: "SQL" }).click();
        const rows = query(await ops.locator("pre").innerText());
        assert.equal(await first(), rows[0].op_name);
        await ops.locator("td button").first().click();
        assert.match(await ops.locator("tr.inner").innerText(), /kernel name/);
        await ops.getByRole("button", { name: "cpu", exact: true }).click();
        assert.equal(await first(), rows.sort((a, b) => b.cpu_ns - a.cpu_ns)[0].op_name);
        assert.equal(await ops.locator("tr.inner").count(), 1);
        await ops.getByRole("searchbox").fill("GELU aten ");
        assert.match(await first(), /gelu/i);
        const shown = await ops.locator("tbody tr").first().locator("td.number").last().innerText();
        await ops.getByRole("searchbox").fill(shown);
        assert.match(await first(), /gelu/i);
    }));

test("a table that is cut says so", () =>
    withPage(["report", "simulated-cuda", "--top", "2"], async (page) => assert.match(await card(page, "Top ops").innerText(), /This table is cut/)));

test("on a phone a row's name stays beside its figures", () =>
    withPage(["report", "simulated-cuda"], async (page) => {
        const scroller = card(page, "Top ops").locator(".scroller");
        const name = scroller.locator("tbody td").first();
        const before = await name.boundingBox();
        await scroller.evaluate((node) => node.scrollTo(1000, 0));
        assert.ok((await scroller.evaluate((node) => node.scrollLeft)) > 50);
        assert.equal(Math.round((await name.boundingBox()).x), Math.round(before.x));
        await scroller.locator("td button").first().click();
        for (let left = 0; left < 300; left += 25) {
            await scroller.first().evaluate((node, x) => new Promise((done) => (node.scrollTo(x, 0), globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(done)))), left);
            const partlyHidden = await scroller.first().evaluate((node) => [...node.querySelectorAll("td.number:not(.cut), .inner td.text")].filter((cell) => {
                const range = globalThis.document.createRange();
                range.selectNodeContents(cell);
                const [text, first, whole] = [cell.matches(".text") ? cell : range, cell.parentElement.cells[0], node].map((each) => each.getBoundingClientRect());
                return text.left < (cell.matches(".text") ? whole.left : first.right) - 0.5 || text.right > whole.right + 0.5;
            }).map((cell) => cell.textContent));
            assert.deepEqual(partlyHidden, []);
            assert.equal(await scroller.locator(".inner .cut").count(), 0);
        }
    }, PHONE));

test("a long name can be read by keyboard, and its row stays put", () =>
    withPage(["report", "two-gpus"], async (page) => {
        const cell = page.locator("td.text[tabindex]", { hasText: "kernel<" }).first();
        const { height } = await cell.boundingBox();
        await cell.focus();
        for (const key of ["Shift+Tab", "Tab"]) await page.keyboard.press(key);
        await page.locator("#tip", { hasText: "the_end>" }).waitFor();
        await tipOf(cell);
        assert.equal((await cell.boundingBox()).height, height);
        await page.keyboard.press("Escape");
        assert.ok(await page.isHidden("#tip"));
    }));

test("the flame graph searches, and zooms by keyboard", () =>
    withPage(["report", "simulated-stalls"], async (page) => {
        const flame = card(page, "Flame graph: stacks (stalled)");
        const frames = flame.locator(".flame button");
        const count = await frames.count();
        await flame.getByRole("searchbox").fill("0x");
        assert.equal(await flame.getByRole("status").innerText(), "100.0% matches");
        for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
        assert.ok((await frames.count()) < count);
        await page.keyboard.press("Escape");
        assert.equal(await frames.count(), count);
    }));

test("a search counts and marks frames that are too small to draw", () => {
    importText("small-frames", `main;big 9000\n${Array.from({ length: 500 }, (_, i) => `main;caller${i};needle 2\n`).join("")}`);
    return withPage(["report", "small-frames"], async (page) => {
        const flame = page.locator("section", { has: page.locator(".flame") });
        await flame.getByRole("searchbox").fill("needle");
        assert.equal(await flame.getByRole("status").innerText(), "10.0% matches");
        assert.ok(await flame.locator(".match").first().isVisible());
        assert.match(await flame.innerText(), /2 of 1,002 frames are drawn/);
    });
});

for (const colorScheme of ["light", "dark"]) {
    test(`the labels of a differential flame graph are legible in the ${colorScheme}`, () =>
        withPage(["compare", "fused", "by-hand"], async (page) => {
            const colours = await page.locator(".flame button").evaluateAll((boxes) =>
                boxes.map((box) => globalThis.getComputedStyle(box)).map((style) => [style.color, style.backgroundColor]));
            const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => part / 255)
                .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
                .reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0.05);
            assert.ok(colours.length > 20);
            assert.deepEqual(colours.filter(([ink, paper]) => Math.abs(Math.log(luminance(ink) / luminance(paper))) < Math.log(4.5)), []);
            assert.match(await page.locator(".flame button").first().innerText(), /^\+[\d.]+% all/);
            assert.match(await page.innerText("main"), /more than in the base/);
        }, { colorScheme }));
}

test("lanes can be told apart, and a GPU's stay under --pid", () =>
    withPage(["report", "two-gpus", "--pid", "9"], async (page) => {
        const labels = await page.locator(".lane:has(canvas) > span:first-child").allInnerTexts();
        assert.deepEqual(labels, ["Critical path", "GPU 0, all streams", "GPU 1, all streams", "GPU 0, stream 7", "GPU 1, stream 7",
            "thread 1 \u00b7 pid 9", "annotations on GPU 0, stream 7"]);
    }));

test("choosing a gap shows it with its neighbours, at the times that export takes", () =>
    withPage(["report", "two-gpus"], async (page) => {
        const timeline = card(page, "Timeline");
        const gap = timeline.locator(".moments button").first();
        assert.match(await gap.innerText(), /^39.90 ms at 1.0001s: GPU 0 idle/);
        await gap.click();
        assert.match(await timeline.innerText(), /Before the marked gap ran kernel<.*the_end>, and after it late\./);
        const lane = timeline.locator(".lane.device canvas").first();
        assert.match(await tipOf(lane, { position: { x: 1, y: 8 } }), /kernel<.*\nat 1\.0+s, for 100.0 us/);
        for (let i = 0; i < 2; i++) await timeline.getByRole("button", { name: "Zoom in" }).click();
        for (let i = 0; i < 8; i++) await timeline.getByRole("button", { name: "Later" }).click();
        const { traceEvents } = JSON.parse(tsdb(...(await timeline.locator("code").innerText()).split(" ").slice(1)));
        assert.deepEqual(traceEvents.filter((event) => event.cat === "kernel").map((event) => event.name), ["late"]);
    }));

test("a timeline that cannot hold every event says what it left out", () => {
    importEvents("many", Array.from({ length: 300000 }, (_, i) => span(`op${i % 50}`, 10 * i, 7)));
    return withPage(["report", "many"], async (page) => {
        const timeline = card(page, "Timeline");
        assert.match(await timeline.innerText(), /The page holds [\d,]+ of these lanes' [\d,]+ events singly/);
        await timeline.getByRole("button", { name: "Single events" }).click();
        assert.match(await timeline.getByRole("status").innerText(), /^Single events/);
        assert.match(await tipOf(timeline.locator(".lane.thread canvas")), /op\d+\nat .*, for 7.000 us/);
    });
});

test("a tap on a lane tells of that moment, until the page scrolls", { skip: isFirefox && "Its driver cannot tap." }, () =>
    withPage(["report", "simulated-cuda"], async (page) => {
        const lane = page.locator(".lane.device canvas");
        await tipOf(lane);
        await lane.tap();
        const at = figureIn((await page.innerText("#tip")).split("\nat ")[1]);
        assert.ok(Math.abs(at / query("SELECT span_ns FROM gpu_summary WHERE layer = 'simulated-cuda'")[0].span_ns - 0.5) < 0.02);
        await page.evaluate(() => globalThis.scrollBy(0, 50));
        await page.locator("#tip").waitFor({ state: "hidden" });
    }, { ...PHONE, hasTouch: true }));

test("every layer can be chosen, the address keeps the choice, and names stay text", () =>
    withPage(["report", ...Object.keys(PARTS), "node-timers", "tsdb-import", "empty", HOSTILE], async (page) => {
        const expectShown = async (name) => {
            await page.locator("h1", { hasText: name }).waitFor();
            assert.equal(await page.locator("#top select").inputValue(), name);
        };
        for (const name of [...await page.locator("#top option").allInnerTexts(), "empty", HOSTILE]) {
            await page.selectOption("#top select", { label: name });
            await expectShown(name);
        }
        await page.reload();
        await expectShown(HOSTILE);
        await clickThrough(page);
        assert.equal(await card(page, "Top ops").locator("td").first().textContent(), HOSTILE);
        assert.equal(await page.locator("img").count(), 0);
        await page.evaluate(() => globalThis.history.back());
        await expectShown("empty");
        assert.equal(await page.getByRole("link").getAttribute("href"), "#layer=empty");
        assert.match(await page.innerText(".lead"), /the capture has no events/);
    }));

test("Back keeps a filter, and an address that names no layer shows none", () =>
    withPage(["report", "simulated-cuda", "two-gpus"], async (page) => {
        await card(page, "Top ops").getByRole("searchbox").fill("gelu");
        await page.selectOption("#top select", "two-gpus");
        assert.match(await page.locator(".figure", { hasText: "GPU busy time" }).innerText(), /summed over 2 GPUs/);
        await page.evaluate(() => globalThis.history.back());
        await page.locator("h1", { hasText: "simulated-cuda" }).waitFor();
        assert.equal(await card(page, "Top ops").getByRole("searchbox").inputValue(), "gelu");
        assert.doesNotMatch(await page.innerText(".figures"), /summed/);
        await page.evaluate(() => (globalThis.location.hash = "#layer=nothing"));
        await page.getByText("This page has no layer named nothing.").waitFor();
        assert.equal(await page.locator("section").count(), 0);
    }));

test("blame sorts from the first place, with the unblamed last", () =>
    withPage(["compare", "fused", "by-hand"], async (page) => {
        const changes = card(page, "All changes");
        await changes.getByRole("button", { name: "blame" }).click();
        assert.deepEqual((await shownRows(changes)).slice(0, 4).map((row) => row.blame), ["1", "2", "3", ""]);
    }));

test("a differential frame shows its size whole or not at all", () =>
    withPage(["compare", "fused", "by-hand"], async (page) => {
        const states = await page.locator(".flame button b").evaluateAll((parts) => parts.filter((part) => part.textContent).map((part) => {
            const [own, frame] = [part, part.closest("button")].map((each) => each.getBoundingClientRect());
            return own.top >= frame.bottom - 1 ? "hidden" : own.right <= frame.right + 0.5 ? "whole" : "cut";
        }));
        assert.deepEqual([...new Set(states)].sort(), ["hidden", "whole"]);
    }));

test("a search brings a deep frame into view", () => {
    importText("deep", `${Array.from({ length: 60 }, (_, depth) => `level${depth}`).join(";")};needle 1\n`);
    return withPage(["report", "deep"], async (page) => {
        await page.locator("section:has(.flame)").getByRole("searchbox").fill("needle ");
        const [frame, graph] = await Promise.all([".flame .match", ".flame"].map((part) => page.locator(part).boundingBox()));
        assert.ok(frame.y >= graph.y && frame.y + frame.height <= graph.y + graph.height + 1);
    });
});

test("the Right key meets each event of a lane once, also past the edge of the view", () => {
    const names = ["a", "b", "c", "d", "e", "f"];
    importEvents("in-a-row", names.map((name, at) => span(name, 100 * at, 100)));
    return withPage(["report", "in-a-row"], async (page) => {
        await page.locator(".lane.thread canvas").focus();
        for (const key of "+++") await page.keyboard.press(key);
        const met = [];
        for (let i = 0; i <= names.length; i++) met.push((await tipAfter(page, "ArrowRight")).split("\n")[1]);
        assert.deepEqual(met, [...names, "f"]);
    });
});

test("a gap keeps its shortest neighbours where most events are left out", () => {
    const busy = Array.from({ length: 150000 }, (_, i) => span("op", 1e6 + 4 * i, 3));
    importEvents("crowded", [...busy, kernel("long", 0, 1e6, 1e5), kernel("tiny", 0, 1.1e6, 1), kernel("next", 0, 1.4e6, 1), kernel("last", 0, 1.4e6 + 1, 1e5)]);
    return withPage(["report", "crowded"], async (page) => {
        await page.locator(".moments button").first().click();
        assert.match(await card(page, "Timeline").getByRole("status").innerText(), /were left out here/);
        await page.locator(".lane.device canvas").focus();
        const met = [];
        for (let i = 0; i < 4; i++) met.push((await tipAfter(page, "ArrowRight")).split("\n")[1]);
        assert.deepEqual(met, ["long", "tiny", "next", "last"]);
    });
});
