// A spreadsheet would run a cell that starts like a formula.
function csvCell(value) {
  if (typeof value === "number") return String(+value.toFixed(6));
  const text = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(value ?? "") ? `'${value}` : (value ?? "");
  return `"${text.replaceAll('"', '""')}"`;
}

function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const url = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

function saveThemes(selection) {
  const heads = ["question", "section", "theme", "documents", "of", "share", "share_low", "share_high"];
  const line = ({ theme, count }) => {
    const { total, share, low, high } = data.isPartial ? {} : rate(count, selection.total);
    const { mean, similar } = selection.rating(theme) ?? {};
    const { question, name } = theme.section;
    return [question, name, theme.name, count, total, share, low, high, mean, similar, theme.rise?.window];
  };
  const lines = selection.question.sections.flatMap((each) => selection.ranked(each).map(line));
  saveCsv("themes.csv", [[...heads, "rating", "rating_at_similar_length", "rising"], ...lines]);
}

function saveQuotes(themes, selection, name) {
  const line = (theme, quote) => {
    const levels = data.segments.map((segment) => segment.levels[segment.codes[quote[0]]]);
    return [theme.section.name, theme.name, quote[1], quoteText(quote), ...levels];
  };
  const lines = themes.flatMap((theme) => quotesOf(theme, selection).map((quote) => line(theme, quote)));
  saveCsv(name, [["section", "theme", "doc", "quote", ...data.segments.map((each) => each.name)], ...lines]);
}
