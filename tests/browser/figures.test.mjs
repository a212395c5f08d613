// What a picture shows is what the views and tables say, for every kind of layer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertShows, card, figureIn, folder, importEvents, importText, query, source, span, tipOf, tsdb, withPage } from "./support.mjs";

for (const [format, ending] of [["pprof", ".pb.gz"], ["folded", ".folded"], ["v8", ".cpuprofile.gz"]]) {
    const cases = join(source, "tests/cases", format);
    tsdb("import", join(cases, readdirSync(cases).sort().find((name) => name.endsWith(ending))), "--name", format);
}
tsdb("import", join(source, "tests/cases/xctrace/flat-backtrace.xml"));
tsdb("import", "--summary", join(source, "sample-traces/simulated-cuda.json.gz"), "--name", "summary");

const MOST_LANES = 40;
const rowsOf = (view, layer) => query(`SELECT * FROM ${view} WHERE layer = '${layer}'`);
const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);
const compared = (...words) => JSON.parse(tsdb("compare", ...words, "--format", "json"));
const flameOf = (page, title) => page.locator("section", { has: page.getByRole("heading", { name: `lame graph: ${title}` }) });
const lineOf = (tip, opening) => tip.split("\n").find((line) => line.startsWith(opening)).slice(opening.length);

async function tipOfFrame(flame, name) {
    await flame.getByRole("searchbox").fill(name);
    return tipOf(flame.locator(".match:not(.group)").filter({ hasText: name }).first(), { force: true });
}

for (const layer of ["simulated-cuda", "simulated-nsys", "simulated-rocpd", "summary"]) {
    test(`the bars of ${layer} are its critical path and its GPU's time`, () =>
        withPage(["report", layer], async (page) => {
            const path = rowsOf("critical_path", layer);
            const steady = query(`SELECT * FROM path_totals JOIN layers l ON l.id = layer_id WHERE l.name = '${layer}' AND aside IS NULL`);
            const parts = await page.locator(".answer .legend li").allInnerTexts();
            assert.equal(parts.length, new Set(steady.map((row) => row.category)).size);
            for (const part of parts) assertShows(part.split("(")[1], sum(steady.filter((row) => part.startsWith(`${row.category} `)), "duration_ns"));
            const [gpu] = rowsOf("gpu_summary", layer);
            const split = await card(page, "Where the GPU's time goes").locator(".legend").first().locator("li").allInnerTexts();
            assertShows(split.at(-1).split("(")[1], gpu.idle_ns);
            assertShows(String(split.reduce((total, part) => total + figureIn(part.split("(")[1]), 0)), gpu.span_ns);
            if (layer === "summary") return assert.match(await page.innerText("main"), /is a summary/);
            assertShows(await page.locator(".lane.device .number").first().innerText(), gpu.busy_ns);
            assertShows(await page.locator(".lane.path .number").innerText(), sum(path, "duration_ns"));
            const all = await tipOf(flameOf(page, "GPU time").locator(".flame button").first());
            assertShows(lineOf(all, "here, with callees:"), sum(rowsOf("kernel_summary", layer), "total_us") * 1e3);
        }));
}

for (const layer of ["tsdb-import", "pprof", "folded", "v8", "flat-backtrace", "simulated-etw"]) {
    test(`the flame graph of ${layer} has the figures of its functions`, () =>
        withPage(["report", layer], async (page) => {
            const [top] = query(`SELECT symbol AS name, total(self) AS self FROM symbol_summary WHERE layer = '${layer}' GROUP BY name ORDER BY self DESC LIMIT 1`);
            assertShows(lineOf(await tipOfFrame(flameOf(page, "stacks"), top.name), "everywhere, by itself:"), top.self);
        }));
}

for (const layer of ["clang-compile", "node-timers", "simulated-gpu-intervals", "simulated-metal"]) {
    test(`the lanes of ${layer} are its covered times`, () =>
        withPage(["report", layer], async (page) => {
            const shown = await page.locator(".lane:not(.path, .device) .number").allTextContents();
            const covered = rowsOf("covered_time", layer).filter((row) => !row.is_idle).map((row) => row.covered_ns).sort((a, b) => b - a);
            assert.equal(shown.length, Math.min(covered.length, MOST_LANES));
            shown.sort((a, b) => figureIn(b) - figureIn(a)).forEach((text, place) => assertShows(text, covered[place]));
        }));
}

test("the pictures of a stall log have all of its stalls", () =>
    withPage(["report", "simulated-stalls"], async (page) => {
        const [summary] = rowsOf("stall_summary", "simulated-stalls");
        assertShows(lineOf(await tipOf(page.locator(".flame button").first()), "here, with callees:"), summary.total_ms * 1e6);
        const bars = await page.locator(".histogram [aria-label]").evaluateAll((all) => all.map((bar) => bar.getAttribute("aria-label")));
        assert.equal(bars.reduce((total, label) => total + figureIn(label.split(":")[1]), 0), summary.stalls);
    }));

test("a differential flame graph leaves out idle samples, as the table does", () => {
    const lines = execFileSync("gzip", ["-dc", join(source, "sample-traces/simulated-etw.jsonl.gz")], { encoding: "utf8", maxBuffer: 1 << 26 }).trim().split("\n");
    importText("part", lines.slice(0, lines.length / 2).join("\n"));
    const row = compared("part", "simulated-etw", "--kind", "symbol").sort((a, b) => b.base - a.base)[0];
    return withPage(["compare", "part", "simulated-etw"], async (page) => {
        const own = lineOf(await tipOfFrame(flameOf(page, "stacks"), row.name), "everywhere, by itself:");
        assert.equal(figureIn(own.split("(")[1]), Number(row.percent.toFixed(1)));
    });
});

test("a comparison opens with its outcome, gate, blame and a waterfall that adds up", () =>
    withPage(["compare", "fused", "by-hand", "--fail-above", "5"], async (page) => {
        assert.match(await page.innerText(".answer"), /^by-hand is .*slower than fused.*FAILED.*1\. aten::mul.*calls 15 to 55.*The base is fused.*Unclear/s);
        const steps = (await page.locator(".waterfall .step > span:last-child").allInnerTexts()).map(figureIn);
        const whole = sum(compared("fused", "by-hand", "--kind", "path"), "delta");
        assertShows(String(steps.pop()), whole);
        assertShows(String(steps.reduce((a, b) => a + b)), whole);
        const change = page.locator(".change", { hasText: "aten::mul" }).first();
        const row = compared("fused", "by-hand", "--kind", "op_cpu").find((each) => each.name === "aten::mul");
        assertShows(await change.locator("> span").last().innerText(), row.delta);
        const [bar, whisker] = await Promise.all([".delta", ".interval"].map((part) => change.locator(part).boundingBox()));
        assert.ok(Math.abs((whisker.x + whisker.width - bar.x) / bar.width - row.ci_high / row.percent) < 0.03);
        assert.doesNotMatch(await card(page, "Largest changes").innerText(), /PyTorch Profiler/);
        const verdict = await card(page, "All changes").getByRole("button", { name: "verdict" }).boundingBox();
        assert.ok(verdict.x + verdict.width < 1280);
    }));

test("a whisker shows where it is cut, and a verdict against the total says what it rests on", () => {
    const calls = (length, last) => Array.from({ length: 21 }, (_, i) => span("steady", 1e4 * i, i < 20 ? length : last));
    for (let repeat = 0; repeat < 5; repeat++) {
        importEvents(`calm-${repeat}`, [...calls(100 + repeat, repeat ? 100 : 9000), span("wild", 1e6, 1000 + repeat)], "--run", "calm");
        importEvents(`noisy-${repeat}`, [...calls(153 + repeat, 150), span("wild", 1e6, [10, 4000, 20, 3000, 2000][repeat] * 5)], "--run", "noisy");
    }
    return withPage(["compare", "calm", "noisy", "--kind", "op_cpu"], async (page) => {
        assert.match(await page.locator(".change", { hasText: "steady" }).innerText(), /-\d.*slower, typically \+52\.0%/);
        assert.equal(await page.locator(".change", { hasText: "wild" }).locator(".cut-high").count(), 1);
        assert.equal(await page.locator(".cut-high, .cut-low").count(), 1);
    });
});

test("a comparison of headlines alone draws them", () =>
    withPage(["compare", "fused", "by-hand", "--kind", "headline"], async (page) =>
        assert.match(await card(page, "Largest changes").innerText(), /step time\s+\+297.1 us/)));

test("a trend draws each run, and where the level changed", () => {
    const runs = Array.from({ length: 16 }, (_, night) => `night-${night}`);
    runs.forEach((run, night) => importEvents(run, [span("work", 0, (night < 8 ? 1000 : 1500) + (night % 3))], "--run", run));
    return withPage(["trend", ...runs], async (page) => {
        assert.match(await page.innerText(".answer"), /night-8.*1\. work/s);
        const chart = page.locator("canvas").first();
        await chart.focus();
        for (let i = 0; i < 8; i++) await page.keyboard.press("ArrowRight");
        await page.locator("#tip", { hasText: "night-8: 1.502 ms\nthe first run after a change" }).waitFor();
    });
});

test("a run's heat map finds the straggler, and its tables' SQL gives the rows shown", () => {
    execFileSync(join(source, "bench/make-job"), [join(folder, "job"), "--ranks", "8"]);
    tsdb("import", "--run", "job", join(folder, "job"));
    return withPage(["report", "job"], async (page) => {
        assert.match(await page.innerText(".lead"), /^Rank 3 holds the others up/);
        const heat = card(page, "Ranks by step");
        assert.match(await heat.innerText(), /Furthest above the rest is rank 3/);
        await heat.getByRole("combobox").selectOption("step time");
        const [step] = query("SELECT step, step_ns FROM step_summary WHERE layer_id = (SELECT id FROM layers WHERE run = 'job' AND rank = 0) AND step = 2");
        assertShows(lineOf(await tipOf(heat.locator("canvas"), { position: { x: 640, y: 5 } }), `rank 0, step ${step.step}:`), step.step_ns);
        for (const index of [0, 1]) {
            await page.selectOption("#top select", { index });
            for (const table of await page.locator("section:has(pre)").all()) {
                const all = table.getByRole("button", { name: /^Show all \d/ });
                const count = (await all.isVisible()) ? figureIn(await all.innerText()) : await table.locator("tbody tr").count();
                assert.equal(query(await table.locator("pre").textContent()).length, count, await table.locator("h2").innerText());
            }
        }
    });
});
