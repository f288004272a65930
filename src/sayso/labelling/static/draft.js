// A sentence's findings while they are edited. One that is not `on` was removed or only hinted
// at: it stays in view, and is not saved.

const label = ({ kind, type, start, end, cue, claim }) => ({ kind, type, start, end, cue, claim });

const signature = (labels) => `${labels.map((each) => JSON.stringify(label(each))).sort()}`;

export const sameLabels = (one, other) => signature(one) === signature(other);

export const extentOf = ({ start, end }) => [start, end];

/** Whether two spans of one kind share half their union, and so count as the same finding. */
function rivals(one, other) {
  const shared = Math.min(one.end, other.end) - Math.max(one.start, other.start);
  const union = Math.max(one.end, other.end) - Math.min(one.start, other.start);
  return one.kind === other.kind && 2 * shared >= union;
}

export function partsOf({ kind, type }) {
  if (type === "recommendation") return [];
  return kind === "suggestion" ? ["cue"] : ["cue", "claim"];
}

export class Draft {
  constructor(findings, active = 0) {
    this.findings = structuredClone(findings);
    this.active = active;
  }

  static of({ answer, proposals, hints }) {
    const on = answer ? answer.labels.map(label) : proposals;
    const unused = (each) => !on.some((other) => rivals(each, other));
    const off = answer ? [...proposals, ...hints].filter(unused) : hints;
    return new Draft([
      ...on.map((each) => ({ ...each, on: true })),
      ...off.map((each) => ({ ...each, on: false })),
    ]);
  }

  copy() {
    return new Draft(this.findings, this.active);
  }

  get current() {
    return this.findings[this.active];
  }

  get labels() {
    return this.findings.filter((each) => each.on).map(label);
  }

  choose(direction) {
    const { length } = this.findings;
    if (length) this.active = (this.active + direction + length) % length;
  }

  /** Marks an extent. A finding of that kind in nearly that place moves there, with its parts. */
  mark(kind, type, [start, end]) {
    const marked = { kind, type, start, end };
    const near = this.findings.filter((each) => rivals(each, marked));
    const moved = near.find((each) => each.on) ?? near[0];
    this.active = moved
      ? this.findings.indexOf(moved)
      : this.findings.push({ cue: null, claim: null }) - 1;
    this.change(marked);
  }

  /** Changes the current finding, which is then the person's own. */
  change(fields) {
    const finding = Object.assign(this.current, fields, { chance: null, by: null });
    for (const part of ["cue", "claim"]) if (!partsOf(finding).includes(part)) finding[part] = null;
    this.#switchOn(finding);
  }

  toggle() {
    if (this.current.on) this.current.on = false;
    else this.#switchOn(this.current);
  }

  clear() {
    for (const finding of this.findings) finding.on = false;
  }

  #switchOn(finding) {
    for (const other of this.findings) if (rivals(finding, other)) other.on = false;
    finding.on = true;
  }
}
