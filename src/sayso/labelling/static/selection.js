const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];

/** The words that a person has selected. The cursor outlives the selection. */
export class WordSelection {
  #anchor = null;
  #head = null;
  /** While words are being picked by their letters: what was typed, and whether one is picked. */
  #picking = null;

  constructor(words) {
    this.words = words;
  }

  get extent() {
    return this.#anchor === null ? null : this.words.extent(this.#anchor, this.#head);
  }

  get isPicking() {
    return this.#picking !== null;
  }

  get hasPickedFirst() {
    return Boolean(this.#picking?.hasFirst);
  }

  /** The letters still to type for each token. No word's letters begin another's. */
  get letters() {
    if (!this.#picking) return new Map();
    const { stops } = this.words;
    const { typed } = this.#picking;
    const singles = Math.max(0, 26 - Math.max(0, Math.ceil((stops.length - 26) / 25)));
    const pairs = ALPHABET.slice(singles).flatMap((one) => ALPHABET.map((other) => one + other));
    const named = [...ALPHABET.slice(0, singles), ...pairs].slice(0, stops.length);
    const entries = named.map((name, place) => [stops[place], name]);
    return new Map(
      entries
        .filter(([, name]) => name.startsWith(typed))
        .map(([token, name]) => [token, name.slice(typed.length)]),
    );
  }

  set(token, extend = false) {
    this.#anchor = extend ? (this.#anchor ?? token) : token;
    this.#head = token;
  }

  clear() {
    this.#anchor = this.#picking = null;
  }

  all() {
    this.set(this.words.stops[0]);
    this.set(this.words.stops.at(-1), true);
  }

  move(direction, { extend, byClause }) {
    const edge = direction > 0 ? -1 : this.words.tokens.length;
    if (this.#anchor === null) {
      this.set(this.words.step(this.#head ?? edge, direction, false));
      if (!byClause) return;
    }
    this.set(this.words.step(this.#head, direction, byClause), extend);
  }

  startPicking() {
    this.clear();
    this.#picking = { typed: "", hasFirst: false };
  }

  stopPicking() {
    this.#picking = null;
  }

  pick(letter) {
    const matches = [...this.letters].filter(([, rest]) => rest.startsWith(letter));
    if (!matches.length) return;
    const [[token, rest]] = matches;
    if (rest !== letter) {
      this.#picking.typed += letter;
      return;
    }
    this.set(token, this.#picking.hasFirst);
    this.#picking = this.#picking.hasFirst ? null : { typed: "", hasFirst: true };
  }
}
