import { fill, h } from "./dom.js";
import { extentOf } from "./draft.js";

const GAP_IN_LANE = 10;

/** The sentence, with marks drawn behind and beneath its words so that marking never moves them. */
export class Stage {
  #text = h("p.sentence");
  #marks = h("div.marks", { "aria-hidden": "true" });
  #spans = [];
  element = h("div.stage", {}, this.#marks, this.#text);

  /** `onSelect(token, extend)` follows the pointer. `onChoose(index)` is a click on a finding. */
  constructor({ onSelect, onChoose }) {
    this.onChoose = onChoose;
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button || event.target.closest(".tag")) return;
      this.element.setPointerCapture(event.pointerId);
      onSelect(this.#tokenAt(event), event.shiftKey);
    });
    this.element.addEventListener("pointermove", (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) onSelect(this.#tokenAt(event), true);
    });
  }

  show(words, lang) {
    this.words = words;
    this.#text.lang = lang;
    this.#spans = words.tokens.map((token) => h("span", {}, token.text));
    const gap = (index) => [words.tokens[index - 1]?.end ?? 0, words.tokens[index].start];
    fill(
      this.#text,
      this.#spans.map((span, index) => [words.text(gap(index)), span]),
    );
  }

  draw(draft, selection) {
    const { letters, extent } = selection;
    this.element.classList.toggle("picking", selection.isPicking);
    this.#spans.forEach((span, index) => (span.dataset.letters = letters.get(index) ?? ""));
    const boxes = this.#measure();
    const runs = (part) => (part ? this.#runs(boxes, part) : []);
    const shade = (name, part) => runs(part).map((run) => h(`div.shade.${name}`, place(run)));
    const { current } = draft;
    const bars = draft.findings.flatMap((finding, index) =>
      finding.on || finding === current
        ? [this.#bars(finding, index, runs(extentOf(finding)))]
        : [],
    );
    fill(
      this.#marks,
      current?.on && [
        shade(`span.${current.kind}`, extentOf(current)),
        shade(`cue.${current.kind}`, current.cue),
        shade(`claim.${current.kind}`, current.claim),
      ],
      shade("selected", extent),
      bars.map((each) => each.map(({ bar }) => bar)),
    );
    this.element.style.setProperty("--lanes", this.#stack(bars));
  }

  #bars({ kind, type, on }, index, runs) {
    const tag = h("span.tag", { onclick: () => this.onChoose(index) }, type ?? kind);
    const selector = `div.bar.${kind}${on ? "" : ".off"}`;
    return runs.map((run, number) => ({ run, bar: h(selector, place(run), !number && tag) }));
  }

  /** Gives each finding the first lane in which it meets no other. Returns the number of lanes. */
  #stack(findings) {
    const meet = (one, other) =>
      one.row === other.row &&
      one.left < other.right + GAP_IN_LANE &&
      other.left < one.right + GAP_IN_LANE;
    const lanes = [[]];
    for (const bars of findings) {
      const taken = bars.map(({ run, bar }) => {
        const tagEnd = run.left + (bar.firstChild?.offsetWidth ?? 0);
        return { ...run, right: Math.max(run.right, tagEnd) };
      });
      let lane = lanes.findIndex((held) => !held.some((a) => taken.some((b) => meet(a, b))));
      if (lane < 0) lane = lanes.push([]) - 1;
      lanes[lane].push(...taken);
      for (const { bar } of bars) bar.style.setProperty("--lane", lane);
    }
    return lanes.length;
  }

  /** For each token, its row and edges. A word longer than a row has several. */
  #measure() {
    const frame = this.#text.getBoundingClientRect();
    return this.#spans.map((span) =>
      [...span.getClientRects()].map(({ left, right, top, bottom }) => ({
        row: Math.floor(((top + bottom) / 2 - frame.top) / this.#rowHeight),
        left: left - frame.left,
        right: right - frame.left,
      })),
    );
  }

  get #rowHeight() {
    return parseFloat(getComputedStyle(this.#text).lineHeight);
  }

  #runs(boxes, extent) {
    const rows = new Map();
    for (const { row, left, right } of this.words.within(extent).flatMap((i) => boxes[i])) {
      rows.set(row, { row, left: rows.get(row)?.left ?? left, right });
    }
    return [...rows.values()];
  }

  #tokenAt({ clientX, clientY }) {
    const frame = this.element.getBoundingClientRect();
    const x = clientX - frame.left;
    // A row reaches a little above its words, and takes in the lanes beneath them.
    const y = Math.floor((clientY - frame.top + 10) / this.#rowHeight);
    const distance = ({ row, left, right }) =>
      Math.abs(row - y) * frame.width * 10 + Math.max(left - x, x - right, 0);
    const distances = this.#measure().map((boxes) => Math.min(...boxes.map(distance)));
    return distances.indexOf(Math.min(...distances));
  }
}

const place = ({ row, left, right }) => ({
  "--row": row,
  "--left": `${left}px`,
  "--width": `${right - left}px`,
});
