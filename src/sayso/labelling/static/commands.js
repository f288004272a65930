import { partsOf } from "./draft.js";

/** What a key or a button can do. `editor` has the sheet, the selection and the task's types. */
export function commandsOf(editor) {
  const { sheet } = editor;
  const draft = () => sheet.current?.draft;
  const onSentence = (action) => (value) => sheet.current && action(value);
  const onFinding = (action) => (value) => draft()?.current && action(value, draft().current);
  const edit = (change) => {
    sheet.edit(change);
    editor.selection.clear();
  };

  /** The selection; or else the next guess, and after the last guess, none. */
  const nextPart = (finding, part) => {
    const guesses = editor.words.guesses(finding, part);
    const place = guesses.findIndex((guess) => `${guess}` === `${finding[part]}`);
    return editor.selection.extent ?? guesses[place + 1] ?? null;
  };

  return {
    type: onSentence((index) => {
      const { kind, type } = editor.types[index] ?? {};
      const { extent } = editor.selection;
      if (type && extent) edit((each) => each.mark(kind, type, extent));
      else if (type && draft().current) edit((each) => each.change({ kind, type }));
    }),
    part: onFinding((part, finding) => {
      if (!partsOf(finding).includes(part)) return;
      edit((each) => each.change({ [part]: nextPart(finding, part) }));
    }),
    clearPart: onFinding((part, finding) => {
      if (finding[part]) edit((each) => each.change({ [part]: null }));
    }),
    span: onFinding(() => {
      const [start, end] = editor.selection.extent ?? [];
      if (end) edit((each) => each.change({ start, end }));
    }),
    toggle: onFinding(() => edit((each) => each.toggle())),
    choose: onSentence((direction) => draft().choose(direction)),
    activate: onSentence((index) => (draft().active = index)),
    move: onSentence(({ direction, ...how }) => editor.selection.move(direction, how)),
    edge: onSentence(({ at, extend }) => editor.selection.set(editor.words.stops.at(at), extend)),
    selectAll: onSentence(() => editor.selection.all()),
    deselect: onSentence(() => editor.selection.clear()),
    pick: onSentence(() => editor.selection.startPicking()),
    save: onSentence(() => sheet.submit({})),
    nothing: onSentence(() => sheet.submit({ nothing: true })),
    unsure: onSentence(() => sheet.submit({ unsure: true })),
    undo: () => sheet.undo(),
    redo: () => sheet.redo(),
    step: (direction) => sheet.go(sheet.position + direction),
    resume: () => sheet.go(Infinity),
  };
}

/** Holding a key down must not answer sentence after sentence unread. */
const REPEATABLE = new Set(["move", "choose", "step"]);

/** The command and the value that a key press stands for, if any. */
export function commandFor(event) {
  const found = lookUp(event);
  return found && (!event.repeat || REPEATABLE.has(found[0])) ? found : null;
}

function lookUp({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  const name = key.toLowerCase();
  if (name === "arrowleft" || name === "arrowright") {
    const direction = name === "arrowleft" ? -1 : 1;
    return metaKey ? null : ["move", { direction, extend: shiftKey, byClause: ctrlKey || altKey }];
  }
  if (altKey || ((ctrlKey || metaKey) && !["z", "y", "a"].includes(name))) return null;
  // On a French keyboard the digits need Shift, so the key's place counts too.
  const digit = /^[1-8]$/.exec(key) ?? /(?<=^Digit)[1-8]$/.exec(code);
  if (digit) return ["type", digit[0] - 1];
  return {
    q: [shiftKey ? "clearPart" : "part", "cue"],
    c: [shiftKey ? "clearPart" : "part", "claim"],
    s: ["span"],
    x: ["toggle"],
    delete: ["toggle"],
    backspace: ["toggle"],
    arrowup: ["choose", -1],
    arrowdown: ["choose", 1],
    home: ["edge", { at: 0, extend: shiftKey }],
    end: ["edge", { at: -1, extend: shiftKey }],
    a: ["selectAll"],
    escape: ["deselect"],
    f: ["pick"],
    enter: ["save"],
    n: ["nothing"],
    u: ["unsure"],
    z: [shiftKey ? "redo" : "undo"],
    y: ["redo"],
    k: ["step", -1],
    j: ["step", 1],
    g: ["resume"],
  }[name];
}
