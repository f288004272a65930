const EMPTY = { text: null, rows: new Int8Array(data.size).fill(-1), sections: [], verdicts: [] };
const state = { question: data.questions[0] ?? EMPTY, selection: null };
const pickers = [];
const search = el("input", {
  type: "search",
  placeholder: "Search themes and quotes",
  "aria-label": "Search themes and quotes",
  "aria-keyshortcuts": "/",
  oninput: () => render(),
});
const clear = el("button", { type: "button", hidden: true, onclick: clearFilters }, "Clear");

// `bounds` turns the chosen level into the first and last level to keep.
function picker(segment, label, bounds) {
  const options = segment.levels.map((_, at) => el("option", { value: at }, levelName(segment, at)));
  const any = el("option", { value: "" }, `${label}: all`);
  const node = el("select", { "aria-label": label, onchange: refilter }, any, options);
  pickers.push({ segment, node, bounds });
  return node;
}

function pickersFor(segment) {
  if (segment !== periods) return picker(segment, segmentName(segment), (at) => [at, at]);
  return [picker(segment, "From", (at) => [at, Infinity]), picker(segment, "Until", (at) => [0, at])];
}

function clearFilters() {
  for (const { node } of pickers) node.value = "";
  refilter();
  search.focus();
}

function select() {
  const ranges = new Map();
  for (const { segment, node, bounds } of pickers) {
    node.classList.toggle("chosen", node.value !== "");
    if (node.value === "") continue;
    const [[first, last], [low, high]] = [bounds(+node.value), ranges.get(segment) ?? [0, Infinity]];
    ranges.set(segment, [Math.max(first, low), Math.min(last, high)]);
  }
  const { total, unfiltered, noun, isFiltered } = (state.selection = new Selection(state.question, ranges));
  clear.hidden = !isFiltered;
  fill(byId("status"), isFiltered && `Showing ${whole(total)} of ${counted(unfiltered, noun)}.`);
}

function refilter() {
  select();
  render();
}

function ask(question) {
  state.question = question;
  const chooser = byId("question").querySelector("select");
  if (chooser) chooser.value = data.questions.indexOf(question);
  select();
}

function views() {
  const { sections, verdicts } = state.question;
  const hasVerdicts = verdicts.some((side) => side.rows.length);
  return present([
    { name: "overview", title: "Overview", view: overview },
    sections.map((each) => ({ name: each.name, title: sectionTitle(each), view: (c) => sectionView(each, c) })),
    hasVerdicts && { name: "recommendations", title: "Recommendations", view: recommendationsView },
    data.patterns && { name: "patterns", title: "Patterns", view: patternsView },
    { name: "about", title: "About", view: aboutView },
  ]);
}

function render() {
  const [name, id] = location.hash.slice(1).split("/");
  const all = views();
  const current = all.find((each) => each.name === name) ?? all[0];
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const context = { selection: state.selection, words, opened: id ? +id : null };
  const link = (each) =>
    el("a", { href: `#${each.name}`, "aria-current": each === current && !words.length && "page" }, each.title);
  fill(byId("sections"), all.map(link));
  fill(byId("content"), words.length ? searchView(context) : current.view(context));
}

function navigate(event) {
  const theme = themeById.get(Number.parseInt(location.hash.split("/")[1]));
  const question = theme && data.questions.find((each) => each.text === theme.section.question);
  if (question && question !== state.question) ask(question);
  search.value = "";
  render();
  const target = theme && byId(`theme-${theme.id}`);
  const tabs = byId("sections");
  tabs.scrollLeft = tabs.querySelector("[aria-current]").offsetLeft - tabs.clientWidth / 3;
  if (event && !target) scrollTo(0, 0);
  target?.scrollIntoView();
  if (target || event) (target?.firstChild ?? byId("content")).focus({ preventScroll: true });
}

function switchColours() {
  const { classList } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = classList.contains("dark") || (prefersDark && !classList.contains("light"));
  classList.toggle("light", isDark);
  classList.toggle("dark", !isDark);
}

function scopeText() {
  const { rows, copies, blank, foreign } = data.counts;
  const abroad = foreign.reduce((sum, [, count]) => sum + count, 0);
  return present([
    counted(rows, "row") + (data.isPartial ? " with findings" : ""),
    copies > 0 && `${whole(copies)} long ${copies === 1 ? "copy" : "copies"} counted once`,
    blank > 0 && data.questions.length < 2 && `${whole(blank)} blank`,
    abroad > 0 && `${whole(abroad)} in other languages skipped`,
  ]).join(" · ");
}

function start() {
  const button = (label, onclick) => el("button", { type: "button", onclick }, label);
  const allThemes = () => state.question.sections.flatMap((section) => section.themes);
  fill(byId("scope"), scopeText());
  fill(
    byId("actions"),
    button("Themes CSV", () => saveThemes(state.selection)),
    button("Quotes CSV", () => saveQuotes(allThemes(), state.selection, "quotes.csv")),
    button("Light / dark", switchColours),
  );
  if (data.questions.some((question) => question.text)) {
    const options = data.questions.map((each, at) => el("option", { value: at }, each.text ?? "Reviews"));
    const onchange = ({ target }) => (ask(data.questions[target.value]), render());
    const label = data.questions.length > 1 ? `Question (${data.questions.length} in all)` : "Question";
    fill(byId("question"), el("label.quiet", {}, label, el("select", { onchange }, options)));
  }
  const unfold = ({ target }) => target.setAttribute("aria-expanded", target.ariaExpanded === "false");
  const toggle = el("button.toggle", { type: "button", "aria-expanded": "false", onclick: unfold }, "Filters");
  const choices = el("div.choices", {}, data.segments.map(pickersFor), clear);
  fill(byId("filters"), search, pickers.length > 0 && [toggle, choices]);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("skip").addEventListener("click", (event) => (event.preventDefault(), byId("content").focus()));
  // A link to the view that is already in the address fires no event, but must still end a search.
  addEventListener("click", (event) => event.target.closest("a")?.href === location.href && navigate(event));
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    search.focus();
  });
  select();
  navigate();
}

start();
