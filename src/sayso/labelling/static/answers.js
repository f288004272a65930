import { counted, fill, h, number } from "./dom.js";

const ROWS_AT_ONCE = 100;

/** The person's own answers, newest first, to search and reopen. */
export function answersPage(sheet) {
  const filters = {
    all: () => true,
    unsure: ({ unsure }) => unsure,
    "nothing here": ({ unsure, labels }) => !unsure && !labels.length,
  };
  for (const [kind] of sheet.task.types) {
    filters[kind] = ({ labels }) => labels.some((label) => label.kind === kind);
  }
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
  const filter = h(
    "select",
    { "aria-label": "Show" },
    Object.keys(filters).map((name) => h("option", {}, name)),
  );
  const [count, list] = [h("strong"), h("div.card.answers")];

  function draw(limit = ROWS_AT_ONCE) {
    const sought = search.value.trim().toLowerCase();
    const rows = sheet.answered
      .map((item, position) => ({ item, position }))
      .filter(({ item }) => filters[filter.value](item.answer))
      .filter(({ item }) => item.text.toLowerCase().includes(sought))
      .reverse();
    fill(count, counted(rows.length, "answer"));
    list.hidden = !rows.length;
    fill(
      list,
      rows
        .slice(0, limit)
        .map(({ item, position }) =>
          h(
            "a",
            { href: `#/label/${sheet.task.id}`, onclick: () => sheet.go(position) },
            h("span.muted", {}, number(position + 1)),
            h("span.quote", { lang: item.lang }, highlighted(item)),
            h("span.types", {}, summary(item.answer)),
          ),
        ),
      rows.length > limit && h("button.quiet", { onclick: () => draw(2 * limit) }, "Show more"),
    );
  }

  draw();
  const controls = h(
    "div.heading",
    { oninput: () => draw() },
    count,
    h("span.spacer"),
    filter,
    search,
  );
  return { element: h("div", {}, controls, list) };
}

function highlighted({ text, answer: { labels } }) {
  const points = [...text];
  const edges = new Set([0, points.length, ...labels.flatMap(({ start, end }) => [start, end])]);
  const sorted = [...edges].sort((one, other) => one - other);
  return sorted.slice(1).map((end, index) => {
    const piece = points.slice(sorted[index], end).join("");
    const label = labels.findLast((each) => each.start < end && end <= each.end);
    return label ? h(`mark.${label.kind}`, {}, piece) : piece;
  });
}

function summary({ labels, unsure }) {
  if (unsure) return h("span.badge.warning", {}, "Unsure");
  return labels.map(({ kind, type }) => h(`span.type.${kind}`, {}, type ?? kind));
}
