"use strict";

// Strings become text nodes, never markup, so nothing that a reviewer wrote can act on the page.
function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key === "style") Object.assign(node.style, value);
    else if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const fill = (node, ...children) => node.replaceChildren(...present(children));
const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalised = (text) => text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
const width = (share) => `${(100 * Math.min(share, 1)).toFixed(2)}%`;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function percent(share) {
  if (!(share > 0)) return "0%";
  if (share < 0.0001) return "<0.01%";
  return `${(100 * share).toFixed(share < 0.001 ? 2 : share < 0.1 ? 1 : 0)}%`;
}

// Shows the first items, and a button for more that hands the focus to the first new one.
function inPages(list, items, render, first, step, noun) {
  let shown = 0;
  const button = el("button.more", { type: "button", onclick: () => show(step)?.focus() });
  function show(more) {
    const nodes = items.slice(shown, shown + more).map((item, at) => render(item, shown + at));
    shown += nodes.length;
    list.append(...nodes);
    button.hidden = shown === items.length;
    button.textContent = `Show more ${noun} (${whole(items.length - shown)} left)`;
    return nodes[0]?.querySelector("summary") ?? nodes[0];
  }
  show(first);
  return [list, button];
}
