import { api } from "./api.js";
import { fill, h, number, sentenceCase } from "./dom.js";

/** Asks for a file and a plan, makes the task, and calls `onMade` with the server's notes. */
export function newTaskDialog({ plan, people, largest_upload: largest }, onMade) {
  const field = (text, attributes) => h("label.field", {}, text, h("input", attributes));
  const count = (text, name) =>
    field(text, { name, type: "number", min: 0, required: true, value: plan[name] });
  const box = (text, name, value, checked) =>
    h("label", {}, h("input", { type: "checkbox", name, value, checked }), text);
  const group = (legend, boxes) => h("fieldset", {}, h("legend", {}, legend), boxes);
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.primary", {}, "Create");

  async function create(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    fill(problem);
    fill(submit, "Choosing sentences…").disabled = true;
    try {
      if (form.get("file").size > largest) {
        throw new Error(`the file is over ${number(largest / 1e6)} MB. Run: sayso label FILE`);
      }
      const { notes } = await api("POST", "tasks", form);
      dialog.close();
      onMade(notes);
    } catch (error) {
      fill(problem, sentenceCase(error.message));
      fill(submit, "Create").disabled = false;
    }
  }

  const form = h(
    "form",
    { onsubmit: create },
    h("h2", {}, "New task"),
    field("Texts: CSV, XLSX, JSON, Parquet or plain text", {
      name: "file",
      type: "file",
      required: true,
    }),
    box("Import this file's labels (JSON Lines or IOB)", "labelled", "yes", false),
    h(
      "div.fields",
      {},
      field("Name", { name: "name", placeholder: "From the file" }),
      h("div.choosing", {}, field("Text column", { name: "column", placeholder: "Detected" })),
    ),
    h(
      "div.choosing",
      {},
      h(
        "div.fields",
        {},
        count("Doubtful sentences, to train on", "size"),
        count("Random ones, to evaluate on", "sample"),
      ),
      box("No proposals on the random ones, to keep the test fair", "blind", "yes", plan.blind),
      group(
        "Kinds",
        plan.kinds.map((kind) => box(kind, "kind", kind, true)),
      ),
    ),
    group(
      "Assign to",
      people.map(({ name }, index) => box(name, "labeller", name, !index)),
    ),
    h("input", { type: "hidden", name: "overlap", value: plan.overlap }),
    problem,
    h(
      "div.buttons",
      {},
      h("button.quiet", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      submit,
    ),
  );
  const dialog = h(
    "dialog.new-task",
    { "aria-label": "New task", onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
}
