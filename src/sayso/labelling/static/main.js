import { answersPage } from "./answers.js";
import { api, keepSecret } from "./api.js";
import { complain, fill, h, notify, sentenceCase } from "./dom.js";
import { Editor } from "./editor.js";
import { overviewPage } from "./overview.js";
import { Sheet } from "./sheet.js";

const main = document.querySelector("main");
const help = document.getElementById("help");
let me, page, sheet;
let shownRoute = "";
let visits = 0;

const message = (title, text) => ({
  element: h("section.card.message", {}, h("h1", {}, title), h("p.muted", {}, text)),
});

/** Takes a link's secret out of the address bar, where it would be shared by accident. */
function takeSecret() {
  const secret = /^#(\w+)$/.exec(location.hash)?.[1];
  if (!secret) return;
  keepSecret(secret);
  history.replaceState(null, "", location.pathname);
  sheet = null;
}

/** The view and the task that the address asks for, or else the work that is waiting. */
function route() {
  const [, view, id] = location.hash.split("/");
  const own = me.tasks.filter((task) => task.assigned);
  const named = (view === "review" ? me.tasks : own).find((task) => task.id === Number(id));
  const waiting = own.findLast((task) => task.left);
  const usual = own.find((task) => task.id === sheet?.task.id) ?? waiting ?? own.at(-1);
  if (named && ["label", "answers", "review"].includes(view)) return { view, task: named };
  const isOverview = me.administrator && (view === "overview" || !waiting);
  return { view: isOverview ? "overview" : "label", task: usual };
}

function drawNavigation() {
  const { view, task } = route();
  const own = me.tasks.filter((each) => each.assigned);
  const link = (name, text, path) =>
    h("a", { href: `#/${path}`, "aria-current": name === view && "page" }, text);
  const option = ({ id, name }) => h("option", { value: id, selected: id === task.id }, name);
  const onchange = (event) => (location.hash = `/${view}/${event.target.value}`);
  const namesTask = task && view !== "overview";
  fill(
    document.getElementById("navigation"),
    task?.assigned && [
      link("label", "Label", `label/${task.id}`),
      link("answers", "Answers", `answers/${task.id}`),
    ],
    me.administrator && link("overview", "Overview", "overview"),
    h("span.spacer"),
    namesTask &&
      (own.length > 1 && view !== "review"
        ? h("select", { "aria-label": "Task", onchange }, own.map(option))
        : h("span.muted", {}, task.name)),
  );
  fill(document.getElementById("person"), !me.administrator && me.name);
}

async function identify() {
  me = await api("GET", "me");
  keepSecret(me.secret);
  drawNavigation();
}

/** The page for the address, and its sheet. Null if the person would rather stay. */
async function open() {
  const { view, task } = route();
  const role = { label: "label", answers: "label", review: "review" }[view];
  const isSame = sheet && sheet.task.id === task?.id && sheet.role === role;
  if (!isSame && sheet?.hasUnsavedWork && !confirm("Leave your unsaved changes behind?"))
    return null;
  if (view === "overview") return { page: await overviewPage(me, identify) };
  if (!task)
    return { page: message("No task yet", "Reload this page once one is assigned to you.") };
  const opened = isSame ? sheet : await Sheet.open(task, role);
  return { sheet: opened, page: view === "answers" ? answersPage(opened) : new Editor(opened, me) };
}

async function visit() {
  const number = ++visits;
  takeSecret();
  let opened;
  try {
    await identify();
    opened = await open();
  } catch (error) {
    if (error.status !== 401 && page) {
      complain(error);
    } else if (error.status !== 401) {
      opened = { page: message("Something went wrong", sentenceCase(error.message)) };
    } else {
      const where =
        "sayso label prints it in the terminal, and the administrator can send it again.";
      opened = { page: message("Open your personal link", where) };
    }
  }
  if (number !== visits) return;
  if (opened) {
    ({ page, sheet } = opened);
    shownRoute = location.hash;
    notify();
    fill(main, page.element).focus({ preventScroll: true });
    page.draw?.();
  } else {
    history.replaceState(null, "", shownRoute || location.pathname);
    drawNavigation();
  }
}

function onKey(event) {
  const { target, key } = event;
  if (document.querySelector("dialog[open]") || target.matches("input, select")) return;
  if (key === "Enter" && target.matches("a, button")) return;
  if (key === "?") help.showModal();
  else page?.onKey?.(event);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Back at the system's theme, the page follows the system again.
  dataset.theme = wanted === system ? "" : wanted;
  localStorage.setItem("sayso-theme", dataset.theme);
  main.focus({ preventScroll: true });
}

document.documentElement.dataset.theme = localStorage.getItem("sayso-theme") ?? "";
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("show-help").addEventListener("click", () => help.showModal());
help.addEventListener("click", (event) => event.target === help && help.close());
help.addEventListener("close", () => main.focus({ preventScroll: true }));
addEventListener("keydown", onKey);
addEventListener("hashchange", visit);
addEventListener("resize", () => page?.draw?.());
addEventListener("beforeunload", (event) => sheet?.hasUnsavedWork && event.preventDefault());
visit();
