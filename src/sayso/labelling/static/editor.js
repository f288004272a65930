import { commandFor, commandsOf } from "./commands.js";
import { complain, fill, h, notify } from "./dom.js";
import { actions, ending, findingRows, heading, palette, tip } from "./panels.js";
import { WordSelection } from "./selection.js";
import { Stage } from "./stage.js";
import { Words } from "./words.js";

const LETTER = /^[a-z]$/i;

/** The labelling page: one sentence at a time. */
export class Editor {
  #queue = Promise.resolve();
  #failures = 0;
  #hasComplained = false;
  #shown = null;
  #active = 0;
  #parts = {
    heading: h("div.heading"),
    palette: h("div.palette", { role: "toolbar", "aria-label": "Types" }),
    tip: h("p.tip", { role: "status" }),
    findings: h("ul.findings", { "aria-label": "Findings" }),
    ending: h("section.card.message"),
    actions: h("div.actions"),
  };

  constructor(sheet, person) {
    Object.assign(this, { sheet, person });
    this.types = sheet.task.types.flatMap(([kind, types]) => types.map((type) => ({ kind, type })));
    this.commands = commandsOf(this);
    this.stage = new Stage({
      onSelect: (token, extend) => this.#enqueue(() => this.selection.set(token, extend)),
      onChoose: (index) => this.run("activate", index),
    });
    const { heading, palette, tip, findings, ending, actions } = this.#parts;
    this.card = h("section.card", {}, palette, this.stage.element, tip, findings);
    // A clicked button must not take the focus, or Enter would press it again.
    const onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    this.element = h("div.editor", { onmousedown }, heading, this.card, ending, actions);
  }

  run(command, value) {
    this.#enqueue(() => this.commands[command](value));
  }

  onKey(event) {
    const command = commandFor(event);
    const isLetter = LETTER.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!command && !isLetter) return;
    event.preventDefault();
    this.#enqueue(() => {
      if (isLetter && this.selection?.isPicking)
        return this.selection.pick(event.key.toLowerCase());
      this.selection?.stopPicking();
      return command && this.commands[command[0]](command[1]);
    });
  }

  /** Keys typed during a save wait for it. If it fails they are dropped, being meant for the next. */
  #enqueue(action) {
    const failures = this.#failures;
    this.#queue = this.#queue.then(async () => {
      if (failures !== this.#failures) return;
      try {
        const outcome = action();
        if (outcome instanceof Promise) {
          await outcome;
          if (this.#hasComplained) notify();
          this.#hasComplained = false;
        }
      } catch (error) {
        this.#failures += 1;
        this.#hasComplained = true;
        complain(error);
      }
      this.draw();
    });
  }

  draw() {
    const item = this.sheet.current;
    const parts = this.#parts;
    const isNew = item !== this.#shown;
    this.#shown = item;
    this.card.hidden = !item;
    parts.ending.hidden = Boolean(item);
    if (item && isNew) {
      this.words = new Words(item.text, item.lang);
      this.selection = new WordSelection(this.words);
      this.stage.show(this.words, item.lang);
      scrollTo(0, 0);
    }
    fill(parts.heading, heading(this));
    fill(parts.actions, actions(this));
    if (!item) {
      fill(parts.ending, ending(this));
      return;
    }
    fill(parts.palette, palette(this));
    fill(parts.tip, tip(this));
    fill(parts.findings, findingRows(this));
    this.stage.draw(item.draft, this.selection);
    if (!isNew && item.draft.active !== this.#active) {
      parts.findings.children[item.draft.active]?.scrollIntoView({ block: "nearest" });
    }
    this.#active = item.draft.active;
  }
}
