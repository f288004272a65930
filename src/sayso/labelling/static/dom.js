/** An element from "tag.class.class". Strings become text nodes, so text is never markup. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces the children. Lists are flattened, and false, null and undefined left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child !== false && child != null));
  return element;
}

export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);

export const number = (value) => value.toLocaleString("en");

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const meter = (done, total, label) =>
  h("progress", { value: done, max: total || 1, "aria-label": label });

export const sentenceCase = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Shows a message until it is dismissed or replaced. With no text, takes it away. */
export function notify(text = "", { isError = false } = {}) {
  const notice = document.getElementById("notice");
  notice.hidden = !text;
  notice.classList.toggle("error", isError);
  const dismiss = h("button.quiet", { onclick: () => notify() }, "Dismiss");
  fill(notice, h("p", {}, text), dismiss);
}

export const complain = (error) => notify(sentenceCase(error.message), { isError: true });
