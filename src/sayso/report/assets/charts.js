const MOST_LEVELS_LISTED = 8;

const interval = ({ low, high }) => `${percent(low)} to ${percent(high)}`;
const bar = (share) => el("span.bar", {}, el("i", { style: { width: width(share) } }));

// Each item has a `value`, a `title`, and perhaps `isPartial` and an interval.
function columns(items, label, top = Math.max(...items.map((item) => item.value))) {
  const column = ({ value, title, isPartial, low, high }) =>
    el(
      "span",
      { title },
      value > 0 && el(isPartial ? "i.partial" : "i", { style: { height: width(value / top) } }),
      high > 0 &&
        el("b", { style: { bottom: width(low / top), top: width(1 - Math.min(high / top, 1)) } }),
    );
  return el("span.columns", { role: "img", "aria-label": label }, items.map(column));
}

const axis = (labels) => el("div.axis", {}, labels.map((label) => el("span", {}, label)));
const partly = (isPartial) => (isPartial ? " (partial)" : "");

function volumeChart(selection, segment) {
  const items = selection.totals.get(segment).map((value, at) => {
    const [name, isPartial] = [levelName(segment, at), segment.partial.includes(at)];
    return { value, name, isPartial, title: `${name}${partly(isPartial)}: ${whole(value)}` };
  });
  const label = items.map((item) => item.title).join("; ");
  return [columns(items, label), axis([items[0].name, items.at(-1).name])];
}

// A period with a handful of documents can have a huge rate, and must not flatten the others.
function topRate(rates, of) {
  const usual = rates.reduce((sum, each) => sum + each.total, 0) / rates.length;
  const solid = rates.filter((each) => each.total >= usual / 4);
  return Math.max(...(solid.some((each) => each.count) ? solid : rates).map(of), 1e-9);
}

function sparkline(rates) {
  const items = rates.map(({ share, isPartial }) => ({ value: share, isPartial }));
  return columns(items, "Rate by period", topRate(rates, (each) => each.share));
}

function trendChart(rates, noun) {
  const top = topRate(rates, (each) => each.high);
  const items = rates.map((each) => ({
    ...(each.total ? each : {}),
    value: each.share,
    title:
      `${each.level}${partly(each.isPartial)}: ${whole(each.count)} of ${whole(each.total)}, ` +
      `${percent(each.share)} (${interval(each)})`,
  }));
  const hatched = rates.some((each) => each.isPartial) ? " Hatched periods are partial." : "";
  return el(
    "figure",
    {},
    el("figcaption", {}, `Share of ${noun}s, by period`),
    axis([percent(top)]),
    columns(items, "Rate by period. The figures follow.", top),
    axis([rates[0].level, rates.at(-1).level]),
    el("p.quiet", {}, `Lines are 95% intervals.${hatched}`),
    el("details", {}, el("summary", {}, "Figures by period"), rateTable(rates, "Period", Infinity)),
  );
}

function rateTable(rates, heading, most = MOST_LEVELS_LISTED) {
  const filled = rates.filter((each) => each.total);
  const largest = new Set(filled.toSorted((a, b) => b.total - a.total).slice(0, most));
  const top = topRate(filled, (each) => each.high);
  const line = (each) =>
    el(
      "tr",
      { hidden: !largest.has(each) },
      el("th", { scope: "row" }, each.level + partly(each.isPartial)),
      el("td.number", {}, `${whole(each.count)} of ${whole(each.total)}`),
      el("td.number", {}, percent(each.share)),
      el("td.number.quiet", {}, `${percent(each.low)}–${percent(each.high)}`),
      el("td.range", { "aria-hidden": "true" }, range(each, top)),
    );
  const heads = ["Count", "Share", "95% interval"].map((name) => el("th.number", {}, name));
  const table = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, heading), heads)),
    el("tbody", {}, filled.map(line)),
  );
  function toggle({ target }) {
    const showAll = target.getAttribute("aria-expanded") === "false";
    filled.forEach((each, at) => (table.rows[at + 1].hidden = !showAll && !largest.has(each)));
    target.setAttribute("aria-expanded", showAll);
    target.textContent = showAll ? "Show the largest" : `Show all ${filled.length}`;
  }
  const properties = { type: "button", "aria-expanded": "false", onclick: toggle };
  const button = el("button.more", properties, `Show all ${filled.length}`);
  return el("div", {}, table, largest.size < filled.length && button);
}

function range({ share, low, high }, top) {
  const span = { left: width(low / top), right: width(1 - Math.min(high / top, 1)) };
  return el("span", {}, el("b", { style: span }), el("i", { style: { left: width(share / top) } }));
}
