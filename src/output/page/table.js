// Tables that sort and filter, each with the SQL behind it.
import { button, card, element, note, searchBox } from "#dom.js";
import { brief, cellText } from "#format.js";

/**
 * @typedef {Record<string, any>} Row
 * @typedef {{columns: string[], rows: any[][], more: number}} Rows
 * @typedef {Rows & {title: string, sql: string, note?: string | null}} TableData
 * @typedef {(row: Row) => Node | null} Opener Gives what a row opens to, if anything.
 */

const FIRST_ROWS = 10;

/** @param {Rows | undefined} data @returns {Row[]} */
export function rowsOf(data) {
    return data ? data.rows.map((cells) => Object.fromEntries(data.columns.map((column, i) => [column, cells[i]]))) : [];
}

/** @param {string} column @param {Row} row */
function tableCell(column, row) {
    const value = row[column];
    const text = cellText(column, row);
    if (typeof value !== "number") return element("td", { class: column === "message" ? "prose" : "text", title: text }, brief(text));
    if (column !== "percent" || row.verdict) return element("td", { class: "number" }, text);
    return element("td", { class: "number share", style: `--share: ${value}%` }, text);
}

/** @param {string[]} columns @param {Row} row @param {Opener | undefined} opener */
function tableRow(columns, row, opener) {
    const line = element("tr", {}, ...columns.map((column) => tableCell(column, row)));
    const inside = opener?.(row);
    if (!inside) return line;
    const inner = element("tr", { class: "inner" }, element("td", { colspan: columns.length }, inside));
    const toggle = button(line.cells[0].textContent ?? "", () => {
        if (inner.isConnected) inner.remove();
        else line.after(inner);
        toggle.setAttribute("aria-expanded", String(inner.isConnected));
    }, { "aria-expanded": "false" });
    line.cells[0].replaceChildren(toggle);
    return line;
}

/** @param {any} a @param {any} b */
function compareCells(a, b) {
    if (typeof a === "string" || typeof b === "string") return String(a ?? "").localeCompare(String(b ?? ""), "en", { numeric: true });
    return a === b ? 0 : (a ?? -Infinity) - (b ?? -Infinity);
}

/** @param {string[]} allColumns @param {Row[]} rows @param {Opener} [opener] */
export function sortableTable(allColumns, rows, opener) {
    const columns = allColumns.filter((column) => rows.some((row) => row[column] !== null));
    const body = element("tbody");
    let filter = "";
    let showsAll = false;
    const toggle = button("", () => {
        showsAll = !showsAll;
        draw();
    });

    function draw() {
        const matching = rows.filter((row) => columns.some((column) => String(row[column] ?? "").toLowerCase().includes(filter)));
        body.replaceChildren(...(showsAll ? matching : matching.slice(0, FIRST_ROWS)).map((row) => tableRow(columns, row, opener)));
        if (!matching.length) body.append(element("tr", {}, element("td", { colspan: columns.length, class: "quiet" }, "No row matches.")));
        toggle.hidden = matching.length <= FIRST_ROWS;
        toggle.textContent = showsAll ? "Show fewer" : `Show all ${matching.length}`;
    }

    const headings = columns.map((column) => {
        const isNumeric = rows.some((row) => typeof row[column] === "number");
        const heading = element("th", { scope: "col", class: isNumeric ? "number" : "" });
        heading.append(button(column.replace(/_(ns|us|ms)$/, "").replaceAll("_", " "), () => {
            const sorted = heading.getAttribute("aria-sort");
            const descending = sorted ? sorted === "ascending" : isNumeric;
            for (const other of headings) other.removeAttribute("aria-sort");
            heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
            rows.sort((a, b) => (descending ? -1 : 1) * compareCells(a[column], b[column]));
            draw();
        }));
        return heading;
    });
    draw();
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
    return {
        node: element("div", {}, element("div", { class: "scroller" }, table), toggle),
        /** @param {string} text */
        filter(text) {
            filter = text;
            draw();
        },
    };
}

/** @param {TableData} data @param {Opener} [opener] */
export function tableCard(data, opener) {
    const table = sortableTable(data.columns, rowsOf(data), opener);
    const sql = element("pre", { hidden: "", tabindex: 0 }, `${data.sql};`);
    const toggle = button("SQL", () => {
        sql.hidden = !sql.hidden;
        toggle.setAttribute("aria-pressed", String(!sql.hidden));
    }, { "aria-pressed": "false" });
    return card(data.title, [data.rows.length > 3 && searchBox("Filter", table.filter), toggle], sql, table.node, note(data.note ?? null),
        note(data.more > 0 && `The page holds the first ${data.rows.length} rows. The SQL gives them all.`));
}
