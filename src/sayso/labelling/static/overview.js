import { api, keepSecret } from "./api.js";
import { complain, fill, h, notify } from "./dom.js";
import { newTaskDialog } from "./new-task.js";
import { taskCard } from "./task-card.js";

const REFRESH_MS = 10_000;

/** The administrator's page. `onChange` is called when tasks or assignments may have changed. */
export async function overviewPage(me, onChange) {
  const element = h("div.overview");
  let state;

  async function refresh() {
    const fresh = await api("GET", "overview");
    if (JSON.stringify(fresh) === JSON.stringify(state)) return;
    state = fresh;
    const focused = document.activeElement.id;
    const openDialog = () => newTaskDialog(state, (notes) => act(() => notify(notes.join(" "))));
    const add = h(
      `button${state.tasks.length ? "" : ".primary"}`,
      { onclick: openDialog },
      "New task",
    );
    fill(
      element,
      h("div.heading", {}, h("h1", {}, "Tasks"), h("span.spacer"), add),
      state.tasks.map((task) => taskCard(task, state.people, me, act)).reverse(),
      !state.tasks.length &&
        h("p.card.message.muted", {}, "A task starts from a file of reviews, tickets or posts."),
      h("div.heading", {}, h("h1", {}, "People")),
      peopleCard(state, me, act),
      state.tasks.some((task) => task.labelled) && [
        h("div.heading", {}, h("h1", {}, "Export and train")),
        exportCard(),
      ],
    );
    if (focused) document.getElementById(focused)?.focus();
  }

  async function act(action) {
    try {
      await action();
    } catch (error) {
      complain(error);
      // Redrawing puts back any control that shows the change that failed.
      state = null;
    }
    await refresh().then(onChange).catch(complain);
  }

  await refresh();
  const timer = setInterval(() => {
    if (!element.isConnected) clearInterval(timer);
    else if (!document.hidden && !document.activeElement.matches("input:not([type=checkbox])")) {
      refresh().catch(complain);
    }
  }, REFRESH_MS);
  return { element };
}

function peopleCard(state, me, act) {
  const copy = async (person) => {
    // Browsers keep the clipboard from pages served over plain HTTP to another machine.
    if (!navigator.clipboard) return prompt(`The link for ${person.name}:`, person.link);
    await navigator.clipboard.writeText(person.link);
    notify(`Copied. Whoever has this link acts as ${person.name}.`);
  };
  const renew = async (person) => {
    if (!confirm(`The present link for ${person.name} will stop working. Their labels stay.`))
      return;
    const { secret } = await api("POST", `people/${person.id}/link`);
    if (person.name === me.name) keepSecret(secret);
  };
  const add = (event) => {
    event.preventDefault();
    const name = new FormData(event.target).get("name");
    act(() => api("POST", "people", { name }));
  };
  const row = (person) =>
    h(
      "li",
      { "aria-label": person.name },
      h("span.spacer", {}, person.name, person.name === me.name && h("span.muted", {}, " (you)")),
      h("button.quiet", { onclick: () => act(() => renew(person)) }, "Replace link"),
      h("button", { onclick: () => copy(person).catch(complain) }, "Copy link"),
    );
  const name = {
    id: "new-name",
    name: "name",
    required: true,
    placeholder: "Name",
    "aria-label": "Name",
  };
  return h(
    "section.card.people",
    {},
    h("ul", {}, state.people.map(row)),
    h(
      "form",
      { onsubmit: add },
      h("input", { ...name, autocomplete: "off" }),
      h("button", {}, "Add a labeller"),
    ),
    state.private &&
      state.people.length > 1 &&
      h(
        "p.muted",
        {},
        "These links work on this computer only. To let others in, restart with ",
        h("code", {}, "--host 0.0.0.0"),
        ".",
      ),
  );
}

function exportCard() {
  const download = async (format) => {
    const { name, content, notes } = await api("GET", `export/${format}`);
    const href = URL.createObjectURL(new Blob([content]));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REFRESH_MS);
    notify(notes.join(" "));
  };
  const button = (format, text) =>
    h("button", { onclick: () => download(format).catch(complain) }, text);
  return h(
    "section.card.export",
    {},
    h("div", {}, button("jsonl", "Download JSON Lines"), button("iob", "Download IOB")),
    h("pre", {}, "sayso train labels.jsonl -o my-model/\nsayso mine INPUT --model my-model/"),
    h(
      "p.muted",
      {},
      "Training never sees the held-out sample, and ends by scoring on it, before and after.",
    ),
  );
}
