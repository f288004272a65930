// Every offset here is in code points, as on the server. A string's own indices count UTF-16
// units, and would shift after an emoji.

const LETTER = /^[\p{L}\p{N}_](?!.*\u20e3)/u;
const KEPT_AT_EDGES = /^[%€$£#@°]$/;
const CLAUSE_MARK = /^[,;:.!?()—–…]$/;
const CLOSERS = new Map(Object.entries({ "(": ")", "[": "]", "“": "”", "«": "»", '"': '"' }));
// English contractions are one word. In French and Italian, a span may start after the apostrophe.
const CONTRACTION = /^['’]\p{L}/u;
const graphemes = new Intl.Segmenter();

/** A sentence as tokens: words, and other visible characters on their own. Extents are [start, end]. */
export class Words {
  constructor(text, lang) {
    this.points = [...text];
    this.tokens = [];
    let start = 0;
    for (const { segment, index } of graphemes.segment(text)) {
      const end = start + [...segment].length;
      const last = this.tokens.at(-1);
      const followsWord = last?.isWord && last.end === start;
      const isWord =
        LETTER.test(segment) ||
        (followsWord && lang === "en" && CONTRACTION.test(text.slice(index, index + 3)));
      if (followsWord && isWord) Object.assign(last, { end, text: last.text + segment });
      else if (segment.trim()) this.tokens.push({ start, end, text: segment, isWord });
      start = end;
    }
    const all = [...this.tokens.keys()];
    const words = all.filter((index) => this.#mayEndSpan(index));
    /** The tokens that the cursor stops at. */
    this.stops = words.length ? words : all;
  }

  text(extent) {
    return this.points.slice(...extent).join("");
  }

  /** The tokens that an extent touches. */
  within([start, end]) {
    const { tokens } = this;
    return [...tokens.keys()].filter((i) => tokens[i].start < end && tokens[i].end > start);
  }

  /** From one token to another without punctuation at the edges, but for a bracket's partner. */
  extent(one, other) {
    let [first, last] = [Math.min(one, other), Math.max(one, other)];
    const inside = this.stops.filter((index) => first <= index && index <= last);
    if (inside.length) [first, last] = [inside[0], inside.at(-1)];
    const texts = this.tokens.slice(first, last + 1).map((token) => token.text);
    const count = (mark) => texts.filter((text) => text === mark).length;
    for (const [opener, closer] of CLOSERS) {
      const surplus = opener === closer ? count(opener) % 2 : count(opener) - count(closer);
      if (surplus > 0 && this.tokens[last + 1]?.text === closer) last += 1;
      else if (surplus && this.tokens[first - 1]?.text === opener) first -= 1;
    }
    return [this.tokens[first].start, this.tokens[last].end];
  }

  /** The next stop in a direction of 1 or -1, or the last one before a clause ends. */
  step(from, direction, byClause) {
    const beyond = this.stops.filter((index) => (index - from) * direction > 0);
    if (direction < 0) beyond.reverse();
    const endsClause = (index) => CLAUSE_MARK.test(this.tokens[index + direction]?.text ?? ".");
    return (byClause ? (beyond.find(endsClause) ?? beyond.at(-1)) : beyond[0]) ?? from;
  }

  /** Where a finding's cue or claim is likely to be, likeliest first. */
  guesses({ kind, start, end }, part) {
    const before = this.stops.filter((index) => this.tokens[index].end <= start);
    const after = this.stops.filter((index) => this.tokens[index].start >= end);
    const inside = this.stops.filter((index) => !before.includes(index) && !after.includes(index));
    const clauseBefore = before.filter((index) => index >= this.step(inside[0], -1, true));
    const clauseAfter = after.filter((index) => index <= this.step(inside.at(-1), 1, true));
    let runs = [clauseBefore, clauseAfter, before, after];
    if (part === "cue" && kind === "suggestion") {
      runs = [...[1, 2, 3].map((length) => before.slice(-length)), clauseBefore];
    } else if (part === "cue") {
      runs = [...[1, 2, 3].map((length) => inside.slice(0, length)), after.slice(0, 1)];
    }
    const extents = runs.filter((run) => run.length).map((run) => this.extent(run[0], run.at(-1)));
    return [...new Map(extents.map((extent) => [`${extent}`, extent])).values()];
  }

  #mayEndSpan(index) {
    return this.tokens[index].isWord || KEPT_AT_EDGES.test(this.tokens[index].text);
  }
}
