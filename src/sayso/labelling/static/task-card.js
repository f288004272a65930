import { api } from "./api.js";
import { h, meter, number } from "./dom.js";

/** A task's progress, assignments and agreement. `act` runs a change and redraws the page. */
export function taskCard(task, people, me, act) {
  const path = `tasks/${task.id}`;
  const rowOf = (person) => task.labellers.find((row) => row.labeller === person.name);
  const isAssigned = (person) => rowOf(person)?.left != null;
  const assign = (event) => {
    const form = new FormData(event.currentTarget);
    const [labellers, overlap] = [form.getAll("labeller").map(Number), Number(form.get("overlap"))];
    act(() => api("PUT", path, { labellers, overlap }));
  };
  const remove = () => confirm(`Delete the task “${task.name}”?`) && act(() => api("DELETE", path));
  const labeller = (person) => {
    const { done = 0, unsure = 0, left = null } = rowOf(person) ?? {};
    const id = `assign-${task.id}-${person.id}`;
    const box = {
      id,
      type: "checkbox",
      name: "labeller",
      value: person.id,
      checked: isAssigned(person),
    };
    const counts = [done, unsure, left].map((value) =>
      rowOf(person) && value !== null ? number(value) : "",
    );
    return [h("label", {}, h("input", box), person.name), ...counts];
  };
  const overlap = {
    id: `overlap-${task.id}`,
    name: "overlap",
    type: "number",
    min: 0,
    max: 100,
    value: task.overlap,
  };
  return h(
    "section.card.task",
    { "aria-label": task.name },
    h(
      "div.heading",
      {},
      h("h2", {}, task.name),
      h("span.spacer"),
      !task.answered && h("button.quiet", { onclick: remove }, "Delete"),
      task.to_review > 0 &&
        h("a.button", { href: `#/review/${task.id}` }, `Review ${number(task.to_review)}`),
      isAssigned(me) && h("a.button.primary", { href: `#/label/${task.id}` }, "Label"),
    ),
    meter(task.labelled, task.sentences, "Sentences labelled"),
    h(
      "dl.figures",
      {},
      figure("labelled", task.labelled, task.sentences),
      task.sample > 0 && figure("held out", task.sample_labelled, task.sample),
      task.kinds.map((kind) => figure(h(`span.type.${kind}`, {}, `${kind}s`), task.found[kind])),
    ),
    h(
      "form",
      { onchange: assign, onsubmit: (event) => event.preventDefault() },
      table(["Assigned to", "Done", "Unsure", "Open to them"], people.map(labeller)),
      h(
        "label.muted",
        { hidden: people.filter(isAssigned).length < 2 },
        "Everyone labels the same",
        h("input", overlap),
        "% to measure agreement. The rest go to whoever is first.",
      ),
    ),
    task.agreement.length > 0 && agreementTable(task),
  );
}

const figure = (name, value, total) =>
  h(
    "div",
    {},
    h("dt", {}, name),
    h("dd", {}, number(value), total && h("small", {}, ` / ${number(total)}`)),
  );

const table = (headings, rows) =>
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((text) => h("th", {}, text)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );

function agreementTable({ agreement }) {
  const pair = (row) => row && `${row.first} and ${row.second}`;
  const explained = (text, title) => h("abbr", { title }, text);
  return table(
    [
      "Agreement",
      "Sentences",
      explained("Span F1", "Two spans agree if they share half their union"),
      explained("Kappa", "Cohen's kappa on whether a sentence holds the kind at all"),
      explained("Same type", "The share of agreeing spans that have the same type"),
    ],
    agreement.map((row, index) => [
      h(
        "span.pair",
        {},
        h("span", {}, pair(row) !== pair(agreement[index - 1]) && pair(row)),
        h(`span.type.${row.kind}`, {}, row.kind),
      ),
      number(row.sentences),
      ...[row.span_f1, row.kappa, row.same_type].map((value) => value?.toFixed(2) ?? "–"),
    ]),
  );
}
