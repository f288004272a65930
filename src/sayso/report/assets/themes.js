const MARKS = [[1, "span"], [2, "cue"], [4, "claim"], [8, "context"]];
const QUOTES_AT_FIRST = 8;

const themeLink = (theme) => `#${theme.section.name}/${theme.id}`;
const quoteText = ([, , , pieces]) => pieces.filter((_, at) => at % 2 === 0).join("");
const stars = (rating) => rating.toFixed(data.ratings.top > 10 ? 0 : 1);

function matches(text, words) {
  const searched = plain(text);
  return words.every((word) => searched.includes(word));
}

function quotesOf(holder, selection, words = []) {
  const kept = holder.quotes.filter(([row]) => selection.has[row]);
  return words.length ? kept.filter((quote) => matches(quoteText(quote), words)) : kept;
}

function quoteView([row, doc, source, pieces]) {
  const text = el("p");
  for (let at = 0; at < pieces.length; at += 2) {
    const classes = MARKS.filter(([bit]) => pieces[at + 1] & bit).map(([, name]) => name);
    const tag = classes.includes("span") ? "mark" : "span";
    text.append(el([tag, ...classes].join("."), {}, pieces[at]));
  }
  const facts = data.segments
    .filter((each) => each.codes[row] >= 0 && !["language", "file"].includes(each.role))
    .map((each) => levelName(each, each.codes[row]))
    .filter((level) => !/^[\d,]+ smaller ones$/.test(level));
  const place = `${data.sources.length > 1 ? `${data.sources[source]}, ` : ""}doc ${doc}`;
  return el("blockquote", { tabindex: -1 }, text, el("footer", {}, [place, ...facts].join(" · ")));
}

function quoteList(holder, selection, words) {
  const quotes = quotesOf(holder, selection, words);
  const count = selection.only(holder.rows).length;
  const held = quotesOf(holder, selection).length;
  const capped =
    `This page holds quotes from ${whole(held)} of these ${counted(count, selection.noun)}. ` +
    "Counts cover them all. For every quote, run sayso report with --table quotes.";
  return [
    inPages(el("div.stack"), quotes, quoteView, QUOTES_AT_FIRST, 20, "quotes"),
    held < count && el("p.quiet", {}, capped),
  ];
}

function themeName(theme) {
  const name = theme.isGeneral ? `Nothing specific, such as “${theme.name}”` : theme.name;
  return el("span.name", {}, name, theme.rise && el("span.badge", {}, "↑ rising"));
}

function riseText({ window, recent, recent_total, earlier, earlier_total, expected }, noun) {
  const before = `${whole(earlier)} of ${whole(earlier_total)} (${percent(earlier / earlier_total)})`;
  const isAdjusted = Math.abs(expected - (earlier / earlier_total) * recent_total) > 0.1 * expected;
  return (
    `${whole(recent)} of ${counted(recent_total, noun)} (${percent(recent / recent_total)}) ` +
    `${window}, against ${before} before.` +
    (isAdjusted ? ` With this mix of products, ${percent(expected / recent_total)} was expected.` : "")
  );
}

function ratingCell(rating) {
  if (!rating) return el("span");
  const tone = !rating.isClear ? "" : rating.mean < rating.similar ? ".worse" : ".better";
  const similar = el("small", {}, `vs ${stars(rating.similar)}`);
  return el("span.number", {}, el(`span${tone}`, {}, stars(rating.mean)), similar);
}

function columnHeads(selection) {
  return el(
    "div.line.heads",
    { "aria-hidden": "true" },
    el("span"),
    el("span", {}, "Theme"),
    el("span.number", {}, `${capitalised(selection.noun)}s`),
    data.ratings && el("span.number", {}, "Rating", el("small", {}, "vs similar length")),
    periods && el("span.spark", {}, "Share by period"),
  );
}

// A line that opens, building what is inside it only then.
function disclosure(cells, build, isOpen, id) {
  const node = el("details.theme", { id, open: isOpen }, el("summary.line", {}, cells));
  const ensure = () => node.open && node.children.length === 1 && node.append(build());
  node.addEventListener("toggle", ensure);
  ensure();
  return node;
}

function themeLine({ theme, count }, rank, most, { selection, words, opened }) {
  const beneath = Object.entries(selection.isFiltered ? {} : theme.links).map(([label, links]) =>
    el("span.beneath", {}, el("b", {}, `${label}: `), links.slice(0, 2).map(([n]) => n).join(" · ")),
  );
  const share = !data.isPartial && el("small", {}, percent(count / selection.total));
  const cells = [
    el("span.number.quiet", {}, !theme.isGeneral && rank + 1),
    el("span", {}, themeName(theme), !theme.isGeneral && bar(count / most), !theme.isGeneral && beneath),
    el("span.number", {}, whole(count), share),
    data.ratings && ratingCell(selection.rating(theme)),
    periods && el("span.spark", {}, sparkline(selection.rates(theme.rows, periods))),
  ];
  const narrowed = matches(theme.name, words) ? [] : words;
  const build = () => themeDetail(theme, count, selection, narrowed);
  return disclosure(cells, build, theme.id === opened, `theme-${theme.id}`);
}

function restLine(section, { selection, words }) {
  const count = selection.only(section.rest.rows).length;
  if (!count || (words.length && !quotesOf(section.rest, selection, words).length)) return null;
  const cells = [
    el("span"),
    el("span.name", {}, "Phrases that fit no theme"),
    el("span.number", {}, whole(count)),
    data.ratings && el("span"),
    periods && el("span.spark"),
  ];
  const quotes = () => el("div.stack", {}, legend(section), quoteList(section.rest, selection, words));
  return disclosure(cells, () => el("div.detail", {}, quotes()), !section.themes.length);
}

function legend({ name }) {
  if (["problems", "answers"].includes(name)) return null;
  const [span, hasClaim] = {
    requests: ["what is asked for"],
    advice: ["the advice"],
    conditions: ["the condition", true],
    claims: ["the condition or reason", true],
  }[name] ?? ["the reason", true];
  const claim = hasClaim && [", ", el("span.claim", {}, "the claim")];
  return el("p.quiet", {}, "Marked: ", el("mark.span", {}, span), ", ", el("span.cue", {}, "its cue"), claim);
}

function themeDetail(theme, count, selection, words) {
  const { noun } = selection;
  const others = data.segments.filter((each) => each !== periods);
  const rowsBy = ({ role }) => (role === "rating" ? [...theme.rows, ...theme.alsoRated] : theme.rows);
  const facts = [
    !data.isPartial && shareText(theme, count, selection),
    ratingText(theme, selection),
    theme.rise && `Rising: ${riseText(theme.rise, noun)}`,
  ];
  const download = () => saveQuotes([theme], selection, "quotes.csv");
  return el(
    "div.detail",
    {},
    el("div.stack", {}, linkLists(theme, selection), legend(theme.section), quoteList(theme, selection, words)),
    el(
      "div.stack",
      {},
      el("p", {}, present(facts).join(" ")),
      periods && trendChart(selection.rates(theme.rows, periods), noun),
      others.map((each) => rateTable(selection.rates(rowsBy(each), each), segmentName(each))),
      el("button", { type: "button", onclick: download }, "Download these quotes"),
      editHelp(theme),
    ),
  );
}

function shareText(theme, count, selection) {
  const all = rate(count, selection.total);
  const amongLow = theme.section.name === "problems" && data.ratings;
  return (
    `${whole(count)} of ${counted(all.total, selection.noun)}: ${percent(all.share)} ` +
    `(95% interval ${interval(all)})` +
    (amongLow ? `, and ${percent(count / selection.lowRated)} of the low-rated.` : ".")
  );
}

function ratingText(theme, selection) {
  const rating = selection.rating(theme);
  if (!rating) return null;
  const better = selection.only(theme.alsoRated).length;
  return (
    `Mean rating ${stars(rating.mean)}` +
    (better ? `, counting ${whole(better)} more who say it without a low rating` : "") +
    `, against ${stars(rating.similar)} for reviews of similar length` +
    (rating.isClear ? "." : ": no clear difference.")
  );
}

function linkLists(theme, selection) {
  const item = ([name, count, id]) => {
    const other = themeById.get(id);
    const label = other ? el("a", { href: themeLink(other) }, name) : el("span", {}, name);
    return el("li", {}, label, el("span.number.quiet", {}, whole(count)));
  };
  const scope = selection.isFiltered ? " (before filtering)" : "";
  return Object.entries(theme.links).map(([label, links]) =>
    el("div", {}, el("h4", {}, label + scope), el("ul.links", {}, links.map(item))),
  );
}

function editHelp(theme) {
  const entry = [
    "[[theme]]",
    `section = "${theme.section.name}"`,
    `phrases = [${JSON.stringify(theme.phrase)}]  # add others to merge them`,
    'name = "A better name"  # or: hide = true',
  ];
  return el(
    "details",
    {},
    el("summary", {}, "Rename, merge or hide this theme"),
    el("p.quiet", {}, "Put this in themes.toml beside the input, and make the report again."),
    el("pre", {}, entry.join("\n")),
  );
}
