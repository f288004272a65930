const THEMES_AT_FIRST = 20;
const ABOUT_SECTION = {
  answers: "What respondents wrote, item by item.",
  problems: "Complaints, whether or not they have a cue word.",
  requests: "What people ask the maker or provider for.",
  claims: "What people say happens, with when and why beneath.",
  conditions: "When things hold or break, with what happens then.",
  reasons: "The causes that people give, with what each explains.",
  advice: "Tips and warnings for other customers.",
  uses: "What people use it for, and what they do things in order to get.",
};

const card = (name, title, about, ...body) =>
  el(`section.card${name}`, {}, el("header", {}, el("h2", {}, title), el("p.quiet", {}, about)), body);
const sectionTitle = ({ name, title }) => (name === "problems" && !data.ratings ? "Complaints" : title);

function coverage(section, selection) {
  const covered = selection.covered(section);
  if (section.name !== "problems" || !data.ratings) {
    const all = data.isPartial ? "" : ` of ${whole(selection.total)}`;
    return `Themes cover ${whole(covered)}${all} ${selection.noun}s.`;
  }
  const { lowRated } = selection;
  const vague = selection.covered(section, true) - covered;
  return (
    `Themes cover ${percent(covered / lowRated)} of the ${counted(lowRated, selection.noun)} ` +
    `rated ${data.ratings.low} or lower.` +
    (vague ? ` Another ${percent(vague / lowRated)} name nothing specific.` : "")
  );
}

function overview({ selection }) {
  const cards = selection.question.text
    ? data.questions.map((question) => questionCard(new Selection(question, selection.ranges)))
    : selection.question.sections.map((each, at) => leaders(each, selection, at < 2 ? 10 : 5));
  return [
    data.notes.map((note) => el("p.card.note", {}, note)),
    !data.isPartial && el("div.tiles", {}, tiles(selection)),
    rising(selection, true),
    present(cards).length ? el("div.grid", {}, cards) : noThemes(selection),
    rising(selection, false),
    data.isPartial && el("div.tiles", {}, verdictTile(selection)),
  ];
}

function questionCard(selection) {
  const { text, sections } = selection.question;
  const section = sections.find(({ name }) => name === "answers") ?? sections[0];
  return section && leaders(section, selection, 8, text);
}

function noThemes(selection) {
  const why = selection.total
    ? "No two of these say the same thing. Each section lists what was found."
    : "Nothing is left to read. Clear the filters, or see “About” for what was skipped.";
  return card("", "No themes", why);
}

const tile = (figure, caption, ...body) =>
  el("section.card", {}, el("p.figure", {}, figure, " ", el("small", {}, caption)), body);

function tiles(selection) {
  const { total, noun, rows } = selection;
  const scale = data.segments.find((segment) => segment.role === "rating");
  const ratings = Array.from(rows, ratingOf).filter((value) => value !== undefined);
  const mean = ratings.reduce((sum, value) => sum + value, 0) / ratings.length;
  return [
    tile(whole(total), `${noun}s${periods ? ", by period" : ""}`, periods && volumeChart(selection, periods)),
    ratings.length > 0 && tile(stars(mean), "mean rating", scale && volumeChart(selection, scale)),
    verdictTile(selection),
  ];
}

function verdictTile(selection) {
  const counts = selection.question.verdicts.map((side) => selection.only(side.rows).length);
  if (!counts.some(Boolean) || selection.question.text) return null;
  const [inFavour, against] = counts;
  return tile(
    percent(inFavour / (inFavour + against)),
    "of recommendations are in favour",
    el("div.split", {}, counts.map((count) => el("i", { style: { flex: count } }))),
    el("a.quiet", { href: "#recommendations" }, `${whole(inFavour)} for, ${whole(against)} against`),
  );
}

function leaders(section, selection, most, heading) {
  const ranked = selection.ranked(section).filter(({ theme }) => !theme.isGeneral).slice(0, most);
  if (!ranked.length) return null;
  const line = ({ theme, count }) =>
    el(
      "a",
      { href: themeLink(theme) },
      el("span", {}, themeName(theme), bar(count / ranked[0].count)),
      el("span.number", {}, whole(count)),
      !data.isPartial && el("span.number.quiet", {}, percent(count / selection.total)),
    );
  const title = heading ?? el("a", { href: `#${section.name}` }, sectionTitle(section));
  const list = el("ol.leaders", {}, ranked.map((each) => el("li", {}, line(each))));
  return card(`.${section.name}`, title, coverage(section, selection), list);
}

// News goes at the top of the overview, and the lack of it at the bottom.
function rising(selection, isNews) {
  if (!data.segments.some(({ role }) => role === "period" || role === "version")) return null;
  const themes = [...themeById.values()].filter((theme) => theme.rise);
  if (themes.length > 0 !== isNews) return null;
  const method =
    "Compared product by product, and corrected for the number of themes tested." +
    (selection.isFiltered ? " The filters do not apply here." : "");
  if (!isNews) return card("", "Nothing is rising", `No theme has grown beyond chance. ${method}`);
  const line = (theme) =>
    el(
      `li.${theme.section.name}`,
      { tabindex: -1 },
      el(
        "a",
        { href: themeLink(theme) },
        el(
          "span",
          {},
          el("span.name", {}, theme.name),
          el("span.beneath", {}, `${theme.section.question ?? sectionTitle(theme.section)}: ${riseText(theme.rise, selection.noun)}`),
        ),
        periods &&
          theme.section.question === selection.question.text &&
          el("span.spark", {}, sparkline(selection.rates(theme.rows, periods))),
      ),
    );
  themes.sort((a, b) => a.rise.p - b.rise.p);
  return card(".rises", "Rising", method, inPages(el("ol.leaders"), themes, line, 4, 20, "rises"));
}

function sectionView(section, context) {
  const { selection, words, opened } = context;
  const all = selection.ranked(section).map((each, rank) => ({ ...each, rank }));
  const isFound = ({ theme }) => matches(theme.name, words) || quotesOf(theme, selection, words).length;
  const byName = ({ theme }) => !matches(theme.name, words);
  const ranked = words.length ? all.filter(isFound).sort((a, b) => byName(a) - byName(b)) : all;
  const rest = restLine(section, context);
  if (words.length && !ranked.length && !rest) return null;
  const line = (each) => themeLine(each, each.rank, all[0].count, context);
  const specific = ranked.filter(({ theme }) => !theme.isGeneral);
  const reached = 1 + specific.findIndex(({ theme }) => theme.id === opened);
  const first = Math.max(words.length ? 5 : THEMES_AT_FIRST, reached);
  const [list, more] = inPages(el("div"), specific, line, first, 30, "themes");
  const unlisted =
    `${counted(section.unlisted, "smaller theme")} are not on this page. ` +
    "For all themes, run sayso report with -o themes.xlsx.";
  return card(
    `.${section.name}`,
    sectionTitle(section),
    `${ABOUT_SECTION[section.name]} ${coverage(section, selection)}`,
    columnHeads(selection),
    list,
    ranked.filter(({ theme }) => theme.isGeneral).map(line),
    rest,
    more,
    section.unlisted > 0 && el("p.quiet", {}, unlisted),
  );
}

function searchView(context) {
  const found = present(context.selection.question.sections.map((each) => sectionView(each, context)));
  const scope = "Search reads the themes' names and the quotes that this page holds.";
  return found.length ? [el("p.quiet", {}, scope), found] : card("", "Nothing matches", scope);
}

function recommendationsView({ selection }) {
  const side = (holder, at) => {
    const count = counted(selection.only(holder.rows).length, selection.noun);
    const quotes = el("div.stack", {}, quoteList(holder, selection, []));
    return card("", at ? "Recommend against" : "Recommend", count, quotes);
  };
  return el("div.grid", {}, selection.question.verdicts.map(side));
}

function patternsView() {
  const { terms, notes, used, documents } = data.patterns;
  const part = (choices) => [choices.length > 1 ? el("span.slot", {}, choices.join(" | ")) : choices[0], " "];
  const example = ([before, text, after]) =>
    el("blockquote", {}, el("p", {}, before, el("mark.span", {}, text), after));
  const pattern = ({ parts, count, examples }) =>
    el(
      "details.theme.pattern",
      {},
      el("summary", {}, el("span", {}, parts.map(part)), el("span.number", {}, whole(count))),
      el("div.stack", {}, examples.map(example)),
    );
  const sample = used < documents ? `a sample of ${whole(used)} of the` : "all";
  const about =
    `How people keep phrasing things, from ${sample} ${counted(documents, "text")}. ` +
    "A box holds words that stand in for each other. The filters do not apply here.";
  return [
    card("", "Patterns", about, !terms.length && el("p", {}, notes[0] ?? "None stands out.")),
    el("div.grid", {}, terms.map((t) => card("", t.term, `In ${counted(t.clauses, "clause")}`, t.patterns.map(pattern)))),
  ];
}

function aboutView() {
  const { rows, mined, foreign, found, blank, copies, wordsInACopy } = data.counts;
  const list = (pairs) => el("dl", {}, pairs.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
  const inParts = (pairs, named) => {
    const parts = pairs.map(([name, count]) => `${named(name)} ${whole(count)}`).join(", ");
    return whole(pairs.reduce((sum, [, count]) => sum + count, 0)) + (parts && ` (${parts})`);
  };
  const counts = [
    [data.isPartial ? "Rows with findings" : "Rows", whole(rows)],
    ["Texts used", inParts(mined, languageName)],
    ["Findings", inParts(found, (kind) => `${kind}s`)],
    ["Skipped: blank", whole(blank)],
    ["Skipped: other languages", inParts(foreign, languageName)],
    ["Skipped: copies", `${whole(copies)}. A text of ${wordsInACopy} words or more counts once.`],
  ];
  const method = [
    ["Themes", "Phrases of one sort that share their main words or synonyms, in any language, and do not contradict each other. A program made them, so read the quotes before you act. Each is named by its most typical phrase."],
    ["Counts", "A document counts once in a theme, however often it says the thing. Counts are lower bounds: a phrase that fits no theme clearly is left out."],
    ["Ratings", "Long reviews rate lower, so a theme is compared with reviews of the same lengths. The rating is coloured only when the gap is beyond chance."],
    ["Rising", "The latest periods and versions against earlier ones, within each product. On unchanging data, at most one report in a hundred lists anything."],
    ["Quotes", `At most ${data.mostQuotes} for a theme: the three most typical, then a random sample.`],
  ];
  return [
    data.notes.map((note) => el("p.card.note", {}, note)),
    el("div.grid", {}, card("", "Settings", "", list(data.settings)), card("", "What was read", "", list(counts))),
    card("", "How to read this report", "", list(method)),
  ];
}
