const data = JSON.parse(byId("data").textContent);
const Z = 1.96;
const CODE_OF = new Map([...data.letters].map((letter, at) => [letter, at - 1]));

const decoded = (letters) => Int8Array.from(letters, (letter) => CODE_OF.get(letter));

function summed(steps) {
  let row = 0;
  return Int32Array.from(steps, (step) => (row += step));
}

const themeById = new Map();
for (const segment of data.segments) segment.codes = decoded(segment.codes);
if (data.ratings) data.ratings.codes = decoded(data.ratings.codes);
for (const question of data.questions) {
  question.rows = decoded(question.rows);
  question.sections = data.sections.filter((section) => section.question === question.text);
  for (const side of question.verdicts) side.rows = summed(side.rows);
}
for (const section of data.sections) {
  section.unlistedRows = summed(section.unlistedRows);
  section.rest.rows = summed(section.rest.rows);
  for (const theme of section.themes) {
    Object.assign(theme, { section, rows: summed(theme.rows), alsoRated: summed(theme.alsoRated) });
    themeById.set(theme.id, theme);
  }
}
const periods = data.segments.find((segment) => segment.role === "period");
const ratingOf = (row) => data.ratings?.values[data.ratings.codes[row]];

// The documents of one question that pass the filters. Every figure on the page comes from one.
class Selection {
  // `ranges` maps a segment to the first and last level to keep.
  constructor(question, ranges) {
    this.question = question;
    this.noun = question.text ? "respondent" : data.ratings ? "review" : "document";
    this.ranges = ranges;
    this.isFiltered = ranges.size > 0;
    this.has = Uint8Array.from(question.rows, (band) => band >= 0);
    this.unfiltered = this.has.reduce((sum, has) => sum + has, 0);
    for (const [{ codes }, [first, last]] of ranges) {
      codes.forEach((code, row) => (this.has[row] &= code >= first && code <= last));
    }
    this.rows = this.only(Int32Array.from(this.has.keys()));
    this.total = this.rows.length;
    this.lowRated = this.rows.filter((row) => ratingOf(row) <= data.ratings?.low).length;
    this.totals = new Map(data.segments.map((each) => [each, this.byLevel(this.rows, each)]));
  }

  only(rows) {
    return rows.filter((row) => this.has[row]);
  }

  byLevel(rows, segment) {
    const counts = segment.levels.map(() => 0);
    for (const row of rows) if (this.has[row] && segment.codes[row] >= 0) counts[segment.codes[row]]++;
    return counts;
  }

  rates(rows, segment) {
    const totals = this.totals.get(segment);
    return this.byLevel(rows, segment).map((count, at) => ({
      ...rate(count, totals[at]),
      level: levelName(segment, at),
      isPartial: segment.partial.includes(at),
    }));
  }

  // The mean rating, that of reviews of the same lengths, and whether the gap is beyond chance.
  rating(theme) {
    const bands = this.question.rows;
    const rows = [...theme.rows, ...theme.alsoRated].filter((row) => this.has[row] && bands[row] > 0);
    if (!rows.length) return null;
    const means = (this.means ??= this.meansByLength());
    const average = (of) => rows.reduce((sum, row) => sum + of(row), 0) / rows.length;
    const mean = average(ratingOf);
    const similar = average((row) => means[bands[row]]);
    const variance = average((row) => (ratingOf(row) - means[bands[row]] - mean + similar) ** 2);
    const margin = Z * Math.sqrt((variance + 1 / rows.length) / rows.length);
    return { mean, similar, margin, count: rows.length, isClear: Math.abs(mean - similar) > margin };
  }

  meansByLength() {
    const [sums, counts] = [[], []];
    for (const row of this.rows) {
      const band = this.question.rows[row];
      sums[band] = (sums[band] ?? 0) + ratingOf(row);
      counts[band] = (counts[band] ?? 0) + 1;
    }
    return sums.map((sum, band) => sum / counts[band]);
  }

  // Themes with their counts: most documents first, and the general theme last.
  ranked(section) {
    return section.themes
      .map((theme) => ({ theme, count: this.only(theme.rows).length }))
      .filter(({ count }) => count)
      .sort((a, b) => a.theme.isGeneral - b.theme.isGeneral || b.count - a.count);
  }

  covered(section, withGeneral = false) {
    const themes = section.themes.filter((theme) => withGeneral || !theme.isGeneral);
    const seen = new Uint8Array(data.size);
    for (const rows of [section.unlistedRows, ...themes.map((theme) => theme.rows)]) {
      for (const row of rows) seen[row] = this.has[row];
    }
    return seen.reduce((sum, has) => sum + has, 0);
  }
}

// With Wilson's 95% interval.
function rate(count, total) {
  const centre = (count + (Z * Z) / 2) / (total + Z * Z);
  const spread = Math.sqrt((count * (total - count)) / Math.max(total, 1) + (Z * Z) / 4);
  const margin = (Z / (total + Z * Z)) * spread;
  const [low, high] = [count && centre - margin, Math.min(centre + margin, 1)];
  return { count, total, share: total ? count / total : 0, low, high };
}

function levelName(segment, at) {
  const level = segment.levels[at];
  if (segment.role === "language") return languageName(level);
  if (segment.role !== "rating") return level;
  return data.ratings.top === 5 ? `${level} ★` : `${level} of ${data.ratings.top}`;
}

function languageName(code) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  return /^[a-z]{2,3}$/.test(code) && code !== "und" ? names.of(code) : "unknown";
}

function segmentName({ role, name }) {
  return { period: "Period", rating: "Rating", version: "Version" }[role] ?? capitalised(name);
}
