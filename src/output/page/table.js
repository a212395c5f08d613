// Tables that sort and filter, each with the SQL behind it.
import { button, card, element, hasWords, note, searchBox } from "#dom.js";
import { brief, cellText } from "#format.js";
import { withTip } from "#tips.js";

/**
 * @typedef {Record<string, any>} Row
 * @typedef {{columns: string[], rows: any[][], more: number}} Rows
 * @typedef {Rows & {title: string, sql?: string, note?: string | null, limit?: number | null}} TableData
 * @typedef {(row: Row) => Node | null} Opener Gives what a row opens to, if anything.
 */

const FIRST_ROWS = 10;
const CELL_PADDING = 8;
const LONGEST_WHOLE_TEXT = 20; // A longer one may be cut short, on a phone at least.

/** In these the least comes first. */
const RISING_COLUMNS = /^(blame|place|rank|repeat|step|device|depth|start_ns|p_adjusted)$/;

/** The first of these that a table has goes to its left edge, and stays there. */
const NAMING_COLUMNS = "name op_name kernel_name symbol layer module module_class frame annotation collective first_kernel host_op rank".split(" ");

/** @param {Rows | undefined} data @returns {Row[]} */
export function rowsOf(data) {
    return data ? data.rows.map((cells) => Object.fromEntries(data.columns.map((column, i) => [column, cells[i]]))) : [];
}

/** @param {string} column @param {Row} row */
function tableCell(column, row) {
    const value = row[column];
    const text = cellText(column, row);
    if (column === "message") return element("td", { class: "prose" }, text);
    if (typeof value !== "number") {
        const cell = element("td", { class: "text" }, brief(text));
        if (text.length <= LONGEST_WHOLE_TEXT) return cell;
        cell.tabIndex = 0;
        return withTip(cell, () => text);
    }
    if (column !== "percent" || row.verdict) return element("td", { class: "number" }, text);
    return element("td", { class: "number share", style: `--share: ${value}%` }, text);
}

/** Gives the lines that the row has at the time: its own, and the one that it is open to. @param {string[]} columns @param {Row} row @param {Opener | undefined} opener */
function tableRow(columns, row, opener) {
    const line = element("tr", {}, ...columns.map((column) => tableCell(column, row)));
    const inside = opener?.(row);
    if (!inside) return () => [line];
    const inner = element("tr", { class: "inner" }, element("td", { colspan: columns.length }, inside));
    let isOpen = false;
    const toggle = button(line.cells[0].textContent ?? "", () => {
        isOpen = !isOpen;
        if (isOpen) line.after(inner);
        else inner.remove();
        toggle.setAttribute("aria-expanded", String(isOpen));
    }, { "aria-expanded": "false" });
    line.cells[0].replaceChildren(withTip(toggle, () => cellText(columns[0], row)));
    line.cells[0].removeAttribute("tabindex");
    return () => (isOpen ? [line, inner] : [line]);
}

/** Part of a figure reads as another figure, so one that is half scrolled out of sight is not shown at all. @param {HTMLElement} scroller @param {HTMLTableElement} table */
function hideCutFigures(scroller, table) {
    const [first, ...boxes] = [...table.rows[0].cells].map((heading) => heading.getBoundingClientRect());
    const edge = scroller.getBoundingClientRect().right;
    const isCut = boxes.map((box) => box.left + CELL_PADDING < first.right || box.right - CELL_PADDING > edge);
    for (const line of table.tBodies[0].rows) [...line.cells].slice(1).forEach((cell, at) => cell.classList.toggle("cut", isCut[at]));
}

/** Empty cells come last either way. @param {any} a @param {any} b @param {boolean} descending */
function compareCells(a, b, descending) {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "string" || typeof b === "string" ? String(a).localeCompare(String(b), "en", { numeric: true }) : a - b;
    return descending ? -order : order;
}

/** @param {string[]} allColumns @param {Row[]} rows @param {Opener} [opener] */
export function sortableTable(allColumns, rows, opener) {
    const filled = allColumns.filter((column) => rows.some((row) => row[column] !== null));
    const naming = NAMING_COLUMNS.find((column) => filled.includes(column));
    const columns = naming ? [naming, ...filled.filter((column) => column !== naming)] : filled;
    const texts = new Map(rows.map((row) => [row, columns.flatMap((column) => [cellText(column, row), brief(String(row[column] ?? ""))]).join("\n")]));
    const body = element("tbody");
    /** @type {Map<Row, ReturnType<typeof tableRow>>} */
    const made = new Map();
    const linesOf = (/** @type {Row} */ row) => (made.get(row) ?? made.set(row, tableRow(columns, row, opener)).get(row))?.() ?? [];
    /** @type {string[]} */
    let filter = [];
    let showsAll = false;
    const toggle = button("", () => {
        showsAll = !showsAll;
        draw();
    });

    function draw() {
        const matching = rows.filter((row) => hasWords(texts.get(row) ?? "", filter));
        body.replaceChildren(...(showsAll ? matching : matching.slice(0, FIRST_ROWS)).flatMap(linesOf));
        if (!matching.length) body.append(element("tr", {}, element("td", { colspan: columns.length, class: "quiet" }, "No row matches.")));
        toggle.hidden = matching.length <= FIRST_ROWS;
        toggle.textContent = showsAll ? "Show fewer" : `Show all ${matching.length}`;
        if (scroller.isConnected) hideCutFigures(scroller, table);
    }

    const headings = columns.map((column) => {
        const isNumeric = rows.some((row) => typeof row[column] === "number");
        const heading = element("th", { scope: "col", class: isNumeric ? "number" : "" });
        heading.append(button(column.replace(/_(ns|us|ms)$/, "").replaceAll("_", " "), () => {
            const sorted = heading.getAttribute("aria-sort");
            const descending = sorted ? sorted === "ascending" : isNumeric && !RISING_COLUMNS.test(column);
            for (const other of headings) other.removeAttribute("aria-sort");
            heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
            rows.sort((a, b) => compareCells(a[column], b[column], descending));
            draw();
        }));
        return heading;
    });
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
    const scroller = element("div", { class: "scroller" }, table);
    scroller.addEventListener("scroll", () => hideCutFigures(scroller, table));
    new ResizeObserver(() => hideCutFigures(scroller, table)).observe(scroller);
    draw();
    return {
        node: element("div", {}, scroller, toggle),
        /** @param {string[]} words */
        filter(words) {
            filter = words;
            draw();
        },
    };
}

/** @param {TableData} data @param {{opener?: Opener, columns?: string[]}} options `columns` picks and orders them. */
export function tableCard(data, { opener, columns = data.columns } = {}) {
    const table = sortableTable(columns, rowsOf(data), opener);
    const sql = element("pre", { hidden: "", tabindex: 0 }, `${data.sql};`);
    const toggle = button("SQL", () => {
        sql.hidden = !sql.hidden;
        toggle.setAttribute("aria-pressed", String(!sql.hidden));
    }, { "aria-pressed": "false" });
    return card(data.title, [data.rows.length > 3 && searchBox("Filter", table.filter), data.sql ? toggle : null], sql, table.node, note(data.note ?? null),
        note(data.more > 0 && `This table is cut: the page holds only ${data.rows.length} of its rows, and --top asks for more.`),
        note(data.limit && data.rows.length >= data.limit ? `This table is cut to the first ${data.limit} of each group, and --top asks for more.` : null));
}
