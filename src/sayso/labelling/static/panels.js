// The parts of the labelling page around the sentence. Each is a function of the editor's state.
import { counted, h, key, meter, number } from "./dom.js";
import { extentOf, partsOf } from "./draft.js";

const KEY_BY_PART = { cue: "Q", claim: "C" };

const meaningOf = (type) =>
  [...document.querySelectorAll("#help dt")].find((term) => term.textContent === type)
    ?.nextElementSibling.title;

export function heading({ sheet }) {
  const { current, answered, left, position } = sheet;
  const total = answered.length + left;
  const place = current
    ? `${number(position + 1)} of ${number(Math.max(total, position + 1))}`
    : `${number(answered.length)} answered`;
  return [
    h("strong", {}, sheet.role === "review" ? `Review ${place}` : place),
    current && badges(sheet, current).map(([style, text]) => h(`span.badge.${style}`, {}, text)),
    meter(answered.length, total, "Sentences answered"),
  ];
}

function badges(sheet, item) {
  const { answer, blind, opinions = [] } = item;
  const shown = opinions.map(({ name, unsure, found }) => [
    "plain",
    `${name}: ${unsure ? "unsure" : found ? counted(found, "finding") : "nothing here"}`,
  ]);
  if (blind) shown.push(["sample", "Random sample: no proposals"]);
  if (answer && sheet.isEdited(item)) shown.push(["warning", "Changed, not saved"]);
  else if (answer?.unsure) shown.push(["warning", "Unsure"]);
  else if (answer && answer.complete.length < sheet.task.types.length) {
    shown.push(["warning", "Partly labelled: saving says that nothing is missing"]);
  } else if (answer) shown.push(["plain", "Saved"]);
  return shown;
}

export function palette(editor) {
  const { current } = editor.sheet.current.draft;
  const hasSelection = Boolean(editor.selection.extent);
  const button = (type) => {
    const index = editor.types.findIndex((each) => each.type === type);
    const attributes = {
      "aria-pressed": String(!hasSelection && Boolean(current?.on) && current.type === type),
      title: meaningOf(type),
      onclick: () => editor.run("type", index),
    };
    return h("button", attributes, key(index + 1), type);
  };
  return editor.sheet.task.types.map(([kind, types]) =>
    h(`div.${kind}`, { role: "group", "aria-label": kind }, h("h3", {}, kind), types.map(button)),
  );
}

export function tip({ sheet, selection, words, types }) {
  const { current } = sheet.current.draft;
  const digits = [key(1), "–", key(types.length)];
  if (selection.isPicking) {
    return `Type the letter over the ${selection.hasPickedFirst ? "last" : "first"} word.`;
  }
  if (selection.extent) {
    const parts = current ? partsOf(current) : [];
    return [
      h("span.unseen", {}, `Selected: ${words.text(selection.extent)}. `),
      digits,
      " marks it",
      parts.map((part) => [h("span.gap"), key(KEY_BY_PART[part]), ` makes it the ${part}`]),
      current && [h("span.gap"), key("S"), " moves the span here"],
    ];
  }
  const missing = current?.on && !current.chance && partsOf(current).find((part) => !current[part]);
  if (missing) {
    const press = key(KEY_BY_PART[missing]);
    return [`If it has a ${missing}, select that and press `, press, ", or press it for a guess."];
  }
  return ["Drag across words, or press ", key("F"), ", to select. Then choose a type."];
}

export function findingRows(editor) {
  const { findings, current } = editor.sheet.current.draft;
  return findings.map((finding, index) => {
    const isCurrent = finding === current;
    const act = (command, value) => (event) => {
      event.stopPropagation();
      editor.run("activate", index);
      if (command) editor.run(command, value);
    };
    const slot = (part) =>
      h(
        "span.slot",
        {},
        h(
          "button.quiet",
          { onclick: act("part", part), title: `Make the selection the ${part}, or try a guess` },
          isCurrent && key(KEY_BY_PART[part]),
          h("span.muted", {}, finding[part] ? part : `no ${part}`),
          finding[part] && h(`span.quote.${part}`, {}, editor.words.text(finding[part])),
        ),
        finding[part] &&
          h(
            "button.quiet.clear",
            { onclick: act("clearPart", part), "aria-label": `Clear ${part}` },
            "×",
          ),
      );
    return h(
      `li.${finding.kind}${finding.on ? "" : ".off"}`,
      { "aria-current": isCurrent && "true", onclick: act() },
      h("span.type", {}, finding.type ?? finding.kind),
      h("span.quote.span", {}, editor.words.text(extentOf(finding))),
      h("span.source.muted", {}, source(finding)),
      h("button.quiet", { onclick: act("toggle") }, finding.on ? "Remove" : "Add", key("X")),
      finding.on && partsOf(finding).length > 0 && h("div.slots", {}, partsOf(finding).map(slot)),
    );
  });
}

function source({ by, chance }) {
  if (by) return by.join(", ");
  return chance ? h("span", { title: "The model's score" }, `${Math.round(100 * chance)}%`) : "";
}

export function actions(editor) {
  const { current, canUndo, position } = editor.sheet;
  const button = (style, text, shortcut, enabled, ...command) =>
    h(
      `button${style}`,
      { disabled: !enabled, onclick: () => editor.run(...command) },
      text,
      key(shortcut),
    );
  return [
    button(".quiet", "Undo", "Z", canUndo, "undo"),
    button(".quiet", "Back", "K", position > 0, "step", -1),
    current?.answer && [
      button(".quiet", "Forward", "J", true, "step", 1),
      button(".quiet", "Latest", "G", true, "resume"),
    ],
    h("span.spacer"),
    current && [
      button("", "Unsure", "U", true, "unsure"),
      button("", "Nothing here", "N", true, "nothing"),
      button(".primary", "Save", "Enter", true, "save"),
    ],
  ];
}

export function ending({ sheet, person }) {
  const unsure = sheet.answered.filter((item) => item.answer.unsure).length;
  const saved = `${counted(sheet.answered.length, "answer")} saved`;
  return [
    h("h1", {}, sheet.role === "review" ? "Nothing left to review" : "Nothing left to label"),
    h("p.muted", {}, `${saved}${unsure ? `, ${number(unsure)} of them unsure` : ""}.`),
    person.administrator
      ? h("a.button.primary", { href: "#/overview" }, "Export and train")
      : h("a.button", { href: `#/answers/${sheet.task.id}` }, "Look over your answers"),
  ];
}
