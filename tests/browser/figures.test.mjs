// What a picture shows is what the views and tables say, for every kind of layer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertShows, card, figureIn, folder, importEvents, importText, query, shownRows, source, span, tipAfter, tipOf, tsdb, withPage } from "./support.mjs";

for (const [format, ending] of [["pprof", ".pb.gz"], ["folded", ".folded"], ["v8", ".cpuprofile.gz"]]) {
    const cases = join(source, "tests/cases", format);
    tsdb("import", join(cases, readdirSync(cases).sort().find((name) => name.endsWith(ending))), "--name", format);
}
tsdb("import", join(source, "tests/cases/xctrace/flat-backtrace.xml"));
tsdb("import", join(source, "tests/cases/pprof/go-heap.pb.gz"), "--name", "heap");
tsdb("import", "--summary", join(source, "sample-traces/simulated-cuda.json.gz"), "--name", "summary");

const MOST_LANES = 40;
const rowsOf = (view, layer) => query(`SELECT * FROM ${view} WHERE layer = '${layer}'`);
const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);
const compared = (...words) => JSON.parse(tsdb("compare", ...words, "--format", "json"));
const tableOf = (section, ...words) => JSON.parse(tsdb("report", ...words, "--section", section, "--top", "999", "--format", "json"))[section];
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
        assert.match(await page.locator(".change", { hasText: "steady" }).innerText(), /\+\d.*\+52\.0% slower typically/);
        assert.equal(await page.locator(".change", { hasText: "wild" }).locator(".cut-high").count(), 1);
        assert.equal(await page.locator(".cut-high, .cut-low").count(), 1);
        const steady = (await shownRows(card(page, "All changes"))).find((row) => row.name === "steady");
        assert.deepEqual([steady.verdict, steady.percent], ["slower typically", "+52.0%"]);
        assertShows(steady.new, 1.52 * figureIn(steady.base));
        assert.ok(figureIn(steady["ci low"]) < 52 && 52 < figureIn(steady["ci high"]));
        assert.ok(figureIn(steady["new total"]) < figureIn(steady["base total"]));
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
        const work = card(page, "work (op_cpu)");
        assert.equal(await work.locator(".shifts").innerText(), "night-8");
        await work.locator("canvas").focus();
        for (let i = 0; i < 8; i++) await page.keyboard.press("ArrowRight");
        await page.locator("#tip", { hasText: "night-8: 1.502 ms\nthe first run after a change" }).waitFor();
        const [mark, label] = await Promise.all([".mark", ".shifts span"].map((part) => work.locator(part).boundingBox()));
        assert.ok(mark.x > label.x && mark.x < label.x + 1280 / runs.length);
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

test("among a thousand ranks the pointer finds the slow one, and opens it", () => {
    execFileSync(join(source, "bench/make-job"), [join(folder, "thousand"), "--ranks", "1000", "--steps", "2", "--straggler", "613"]);
    tsdb("import", "--summary", "--run", "thousand", join(folder, "thousand"));
    return withPage(["report", "thousand"], async (page) => {
        const heat = card(page, "Ranks by step").locator("canvas");
        for (const y of [256, 258, 259]) assert.match(await tipOf(heat, { position: { x: 900, y } }), /^rank 613, step 1: 2.0\d+ ms, \+2\d/);
        await heat.focus();
        assert.match(await tipAfter(page, "ArrowUp"), /^rank 612, step 1:/);
        assert.ok(await page.isVisible(".mark"));
        await heat.click({ position: { x: 900, y: 258 } });
        await page.locator("h1", { hasText: "rank613" }).waitFor();
        assert.equal(await page.locator("#top option").count(), 1 + 32);
    });
});

test("a page opens with the findings of the report", () =>
    withPage(["report", "simulated-cuda"], async (page) => {
        const findings = rowsOf("findings", "simulated-cuda").slice(0, 3).map((row) => row.message);
        assert.ok(findings.length > 1);
        assert.deepEqual(await page.locator(".finding > p:first-child").allInnerTexts(), findings);
        assert.equal(await page.locator(".answer > .lead + .finding").count(), 1);
    }));

/** Three steps whose GPU work lags far behind their calls, after an op outside them. Each allocates twice, and frees once. */
function importTraining(name, slower) {
    const events = [];
    function launch(op, shapes, called, start, length) {
        const correlation = events.length + 1;
        events.push(span(op, called, 8, { args: { "Input Dims": shapes, "Input type": ["c10::Half", "c10::Half"] } }),
            span("cudaLaunchKernel", called + 1, 2, { cat: "cuda_runtime", args: { correlation } }),
            span(shapes[0][0] > 8 ? "gemm_4096" : `gemv_${slower}`, start, length, { cat: "kernel", pid: 0, tid: 7, args: { correlation, device: 0, stream: 7 } }));
    }
    const memory = (ts, Addr, Bytes, total) =>
        events.push({ ph: "i", name: "[memory]", pid: 1, tid: 1, ts, args: { "Device Type": 1, "Device Id": 0, Addr, Bytes, "Total Allocated": total } });
    const [large, small] = [[[4096, 4096], [4096, 4096]], [[8, 4096], [4096, 4096]]];
    launch("aten::mm", large, 0, 10, 500 * slower ** 4);
    for (let step = 0; step < 3; step++) {
        const [called, start] = [100 * (step + 1), 10 + 500 * slower ** 4 + 400 * slower * step];
        events.push(span(`ProfilerStep#${step + 5}`, called, 90, { cat: "user_annotation" }));
        launch("aten::mm", large, called + 10, start, 350 * slower);
        launch("aten::mm", small, called + 30, start + 350 * slower, 50 * slower);
        memory(called + 12, step + 1, 2e6, 2e6 * (step + 1));
        memory(called + 32, 9, 5e6, 2e6 * (step + 1) + 5e6);
        memory(called + 60, 9, -5e6, 2e6 * (step + 1));
    }
    importText(name, JSON.stringify({ deviceProperties: [{ name: "NVIDIA H100 80GB HBM3" }], traceEvents: events }));
}
importTraining("training", 1);
importTraining("slow-training", 2);

test("steps are marked where their critical path is, and choosing one zooms to it", () =>
    withPage(["report", "training"], async (page) => {
        const timeline = card(page, "Timeline");
        const step = timeline.getByRole("button", { name: "step 6" });
        assert.match(await tipOf(step), /^step 6\nat 910us, for 400.0 us/);
        assert.equal(sum(rowsOf("critical_path", "training").filter((row) => row.step === 6), "duration_ns"), 400e3);
        await step.click();
        assert.match(await timeline.locator("code").innerText(), /--from 902\.0*us --to 1\.3180*ms/);
        await timeline.getByRole("combobox").selectOption("step 7");
        assert.match(await timeline.locator("code").innerText(), /--to 1\.710*ms/);
    }));

for (const filter of [[], ["--step", "6"]]) {
    test(`the roofline, memory and flame graph are their tables, with the filters [${filter}]`, () =>
        withPage(["report", "training", ...filter], async (page) => {
            const roofline = card(page, "Roofline");
            await roofline.locator("canvas").focus();
            const rates = tableOf("op_rates", "training", ...filter);
            const marks = [];
            for (const [place, row] of rates.entries()) {
                const [, rate, time, limit] = (await tipAfter(page, place ? "ArrowRight" : "ArrowLeft")).split("\n");
                assertShows(rate, row.tflop_per_s);
                assertShows(time, row.gpu_ns);
                assert.equal(limit, `${row.percent_of_peak.toFixed(1)}% of what the device's ${row.limited_by} allows`);
                marks.push(await roofline.locator(".mark").boundingBox());
            }
            assert.deepEqual(rates.map((row) => row.limited_by), ["arithmetic", "memory"]);
            assert.ok(marks[0].x > marks[1].x && marks[0].y < marks[1].y);

            const memory = card(page, "Memory");
            await memory.locator("canvas").focus();
            const [peak] = tableOf("memory", "training", ...filter);
            assert.equal(peak.peak_allocated_bytes, filter.length ? 9e6 : 11e6);
            assertShows((await tipAfter(page, "ArrowUp")).match(/: (.*), the peak/)[1], peak.peak_allocated_bytes);
            assertShows((await tipAfter(page, "ArrowRight")).split(": ")[1], peak.peak_allocated_bytes - 5e6);
            const held = await memory.locator(".memory .legend li").allInnerTexts();
            assert.deepEqual(held.map((part) => figureIn(part.split("(").at(-1))), tableOf("memory_holders", "training", ...filter).map((row) => row.bytes));

            for (const row of tableOf("kernels", "training", ...filter))
                assertShows(lineOf(await tipOfFrame(flameOf(page, "GPU time"), row.kernel_name), "everywhere, by itself:"), row.total_us * 1e3);
        }));
}

for (const flags of [[], ["--per", "step"], ["--per", "second"], ["--step", "6"]]) {
    test(`a differential flame graph has the table's figures, with [${flags}]`, () =>
        withPage(["compare", "training", "slow-training", ...flags], async (page) => {
            const rows = compared("training", "slow-training", ...flags);
            for (const [title, kind, name] of [["GPU time", "kernel", "gemm_4096"], ["GPU time", "kernel", "gemv_2"], ["CPU time", "interval", "aten::mm"]]) {
                const row = rows.find((each) => each.kind === kind && each.name === name);
                const [base, other] = lineOf(await tipOfFrame(flameOf(page, title), name), "everywhere, by itself:").split("\u2192");
                assertShows(base, row.base);
                assertShows(other, row.new);
            }
            const total = await page.locator(".waterfall .sum").innerText();
            const lead = rows.find((row) => row.name === "step time");
            if (total.includes("the change in step time")) assertShows(total.split("\n").at(-1), lead.delta);
            else assertShows((await page.innerText(".waterfall .note")).split("That is not the ")[1], lead.delta);
        }));
}

test("each metric is in a flame graph's menu, also where only one layer has the one asked for", () =>
    withPage(["report", "tsdb-import", "heap", "--metric", "alloc_objects"], async (page) => {
        assert.equal(await card(page, "Flame graph: stacks (cpu-clock)").count(), 1);
        await page.selectOption("#top select", "heap");
        const flame = flameOf(page, "stacks");
        const metrics = rowsOf("metrics", "heap");
        assert.equal(await flame.getByRole("combobox").inputValue(), "alloc_objects");
        assert.equal(await flame.locator("option").count(), metrics.length);
        for (const { metric, total, is_default } of metrics) {
            await flame.getByRole("combobox").selectOption(metric);
            assert.equal(await flame.locator("h2").innerText(), `Flame graph: stacks (${metric})`);
            assertShows(lineOf(await tipOf(flame.locator(".flame button").first()), "here, with callees:"), total);
            const folded = tsdb("export", "heap", "--format", "folded", ...(is_default ? [] : ["--metric", metric]));
            assert.equal(folded.trim().split("\n").reduce((all, line) => all + Number(line.split(" ").at(-1)), 0), total);
        }
    }));

test("a comparison shows the calls that lead to its blame, and what only moved", () => {
    for (let repeat = 0; repeat < 5; repeat++) {
        importText(`old-${repeat}`, `main;serve;parse ${1000 + repeat}\nmain;render ${3000 + repeat}\nmain;log ${5000 + repeat}\n`, "--run", "old");
        importText(`new-${repeat}`, `main;serve;parse ${4000 + repeat}\nmain;draw ${3000 + repeat}\nmain;log ${5000 + repeat}\n`, "--run", "new");
    }
    return withPage(["compare", "old", "new"], async (page) => {
        assert.deepEqual(await page.locator(".calls li").allTextContents(), ["main", "serve", "parse"]);
        assert.deepEqual((await shownRows(card(page, "What moved"))).map((row) => [row.from, row.to, row.verdict]), [["render", "draw", "moved"]]);
        assert.match(await page.locator(".waterfall .sum").innerText(), /^= the change in busy samples\s+\+3,000/);
        await page.getByRole("button", { name: "Show in the flame graph" }).click();
        assert.equal(await page.locator(".flame button:focus").textContent(), "+299.4% parse");
    });
});
