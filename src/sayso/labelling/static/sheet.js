import { api } from "./api.js";
import { Draft, sameLabels } from "./draft.js";

/** One person's sentences in one task. Nothing counts as answered until the server has it. */
export class Sheet {
  #items = new Map();
  #undos = [];
  #redos = [];

  static async open(task, role) {
    return new Sheet(task, role, await api("POST", `tasks/${task.id}/${role}`));
  }

  constructor(task, role, { answered, next, left }) {
    Object.assign(this, { task, role, left });
    this.answered = answered.map((item) => this.#adopt(item));
    this.next = next && this.#adopt(next);
    /** The sentence on screen. Null when none is left. */
    this.current = this.next;
  }

  get position() {
    return this.current?.answer ? this.answered.indexOf(this.current) : this.answered.length;
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get hasUnsavedWork() {
    return [...this.#items.values()].some((item) => this.isEdited(item));
  }

  isEdited(item) {
    return !sameLabels(item.draft.labels, item.answer?.labels ?? item.proposals);
  }

  go(position) {
    this.current = this.answered[Math.max(position, 0)] ?? this.next;
  }

  edit(change) {
    const before = this.#snapshot(this.current);
    change(this.current.draft);
    this.#remember(before);
  }

  async submit({ unsure = false, nothing = false }) {
    const item = this.current;
    const before = this.#snapshot(item);
    await this.#store(item, { labels: nothing ? [] : item.draft.labels, unsure });
    if (nothing) item.draft.clear();
    this.#remember(before);
    this.go(this.position + 1);
  }

  undo() {
    return this.#restore(this.#undos, this.#redos);
  }

  redo() {
    return this.#restore(this.#redos, this.#undos);
  }

  #adopt(item) {
    if (!this.#items.has(item.id)) {
      const revision = item.answer?.revision ?? 0;
      this.#items.set(item.id, { answer: null, ...item, revision, draft: Draft.of(item) });
    }
    return this.#items.get(item.id);
  }

  #snapshot(item) {
    return { item, draft: item.draft.copy(), answer: item.answer };
  }

  #remember(snapshot) {
    this.#undos.push(snapshot);
    this.#redos = [];
  }

  async #restore(from, to) {
    if (!from.length) return;
    const { item, draft, answer } = from.at(-1);
    const now = this.#snapshot(item);
    if (answer !== item.answer) {
      await this.#store(item, answer);
      // Older snapshots know this answer by its identity.
      item.answer = answer;
    }
    from.pop();
    to.push(now);
    item.draft = draft;
    this.current = item;
  }

  async #store(item, answer) {
    const path = `tasks/${this.task.id}/${this.role}/${item.id}`;
    const reply = await api("PUT", path, { answer, replaces: item.revision }).catch((error) => {
      item.revision = error.revision ?? item.revision;
      throw new Error(`Not saved: ${error.message}`);
    });
    item.answer = reply.answer;
    item.revision = reply.answer?.revision ?? 0;
    if (!answer) this.answered = this.answered.filter((each) => each !== item);
    else if (!this.answered.includes(item)) this.answered.push(item);
    this.next = answer ? reply.next && this.#adopt(reply.next) : item;
    this.left = reply.left;
  }
}
