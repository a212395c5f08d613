// Numbers the way people read them, matching src/output/readable.c.
/** @import { Row } from "#table.js" */

/** The columns that are in their row's unit. */
const AMOUNTS = "base new delta self total base_total new_total before after mean min median max".split(" ");

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}

/** @param {number} value @param {string[]} units */
function scaled(value, units) {
    let unit = 0;
    for (; Math.abs(value) >= 999.95 && unit < units.length - 1; unit++) value /= 1000;
    return `${unit && Math.abs(value) < 1e4 ? value.toPrecision(4) : Math.round(value)} ${units[unit]}`;
}

/** @param {number} ns */
export function duration(ns) {
    return ns ? scaled(ns, ["ns", "us", "ms", "s"]) : "0";
}

/** @param {number} value */
export function quantity(value) {
    return value.toLocaleString("en-US", Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
}

/** @param {number} value @param {string} unit */
export function amount(value, unit) {
    if (unit === "percent") return percent(value);
    if (unit === "bytes") return scaled(value, ["B", "kB", "MB", "GB", "TB"]);
    return unit === "ns" ? duration(value) : unit === "count" ? quantity(value) : `${quantity(value)} ${unit}`;
}

/** A time as `tsdb export --from` takes it, exact to a hundredth of `span`. @param {number} time @param {number} span @param {string} unit */
export function moment(time, span, unit) {
    if (unit !== "ns") return amount(time, unit);
    const power = clamp(Math.floor(Math.log10(Math.max(time, span, 1)) / 3), 0, 3);
    const decimals = clamp(Math.ceil(Math.log10((100 * 1000 ** power) / Math.max(span, 1))), 0, 3 * power);
    return `${(time / 1000 ** power).toFixed(decimals)}${["ns", "us", "ms", "s"][power]}`;
}

/** @param {number} value @param {string} unit */
export function signedAmount(value, unit) {
    return signed(value, amount(value, unit));
}

/** @param {number} value */
export function percent(value) {
    return `${value.toFixed(1)}%`;
}

/** @param {number} part @param {number} whole */
export function share(part, whole) {
    return percent(whole ? (100 * part) / whole : 0);
}

/** @param {number} value @param {string} text */
function signed(value, text) {
    return value > 0 ? `+${text}` : text;
}

/** @param {number} value */
export function signedPercent(value) {
    return signed(value, percent(value));
}

/** Without the words that most kernel names open with. @param {string} name */
export function brief(name) {
    return name.replace(/^void |at::native::|\(anonymous namespace\)::/g, "");
}

/** A column's name tells its unit. @param {string} column @param {Row} row */
export function cellText(column, row) {
    const value = row[column];
    if (typeof value !== "number") return value ?? "";
    const scale = { _ns: 1, _us: 1e3, _ms: 1e6 }[column.slice(-3)];
    if (scale) return duration(value * scale);
    if (["ns", "bytes"].includes(row.unit) && AMOUNTS.includes(column)) return amount(value, row.unit);
    if (column.endsWith("bytes")) return amount(value, "bytes");
    if (column.startsWith("ci_") || (column === "percent" && row.verdict)) return signedPercent(value);
    if (/^percent|percent$/.test(column)) return percent(value);
    if (/^p(_adjusted)?$/.test(column)) return value.toPrecision(2);
    return /^(pid|tid|device|step|rank|repeat|core|shard|command_buffer)$|_(id|qpc)$/.test(column) ? String(value) : quantity(value);
}
