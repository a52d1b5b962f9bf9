// The view that the URL names, and what the leaderboard's other scripts share.
// They are classic scripts, because a page that is opened from disk cannot load modules or fetch.
"use strict";

const view = (() => {
  const drawers = [];
  const requests = new Map();
  let state = fromUrl();
  let lastControl = null;

  // A fragment without "=" is the id of a section.
  function fromUrl() {
    return new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  }

  function redraw() {
    for (const draw of drawers) draw();
  }

  // Shows a change that is not final, such as a drag. A value of null removes its key.
  function preview(changes) {
    for (const [key, value] of Object.entries(changes)) {
      state.delete(key);
      for (const each of [value ?? []].flat()) state.append(key, each);
    }
    redraw();
  }

  // Changes that one `control` makes in a row, such as letters typed, are one step of the history.
  function change(changes, control = null) {
    preview(changes);
    const text = String(state);
    if (text === String(fromUrl())) return;
    const step = control && control === lastControl ? "replaceState" : "pushState";
    history[step](null, "", text ? `#${text}` : location.pathname + location.search);
    lastControl = control;
  }

  function load(url) {
    if (!requests.has(url)) {
      const script = element("script", { src: url });
      requests.set(url, new Promise((resolve, reject) => {
        script.addEventListener("data", (event) => resolve(event.detail));
        script.addEventListener("error", () => {
          requests.delete(url);
          reject(new Error(`${url} could not be loaded.`));
        });
      }));
      document.head.append(script);
    }
    return requests.get(url);
  }

  // Children that are strings become text, never markup.
  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter((child) => child));
    return made;
  }

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function goTo(target) {
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  addEventListener("popstate", () => {
    state = fromUrl();
    lastControl = null;
    redraw();
  });
  addEventListener("focusout", () => (lastControl = null));
  // A link to a section of this page would replace the view in the URL.
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    const isHere = link?.pathname === location.pathname && String(state);
    const target = isHere && document.getElementById(link.hash.slice(1));
    if (!target) return;
    event.preventDefault();
    goTo(target);
  });

  return {
    get: (key) => state.get(key),
    getAll: (key) => state.getAll(key),
    has: (key) => state.has(key),
    onChange(draw) {
      drawers.push(draw);
      draw();
    },
    loaded: (detail) => document.currentScript.dispatchEvent(new CustomEvent("data", { detail })),
    preview, change, load, element, shape, goTo,
    // Each entry's row of the published ranking, by the key that URLs and data files have for it.
    rows: new Map([...document.querySelectorAll("#published tbody tr")].map((row) => [row.dataset.entry, row])),
    nameOf: (key) => view.rows.get(key).querySelector("a").textContent,
  };
})();

// As board/figures.py writes them.
const figures = (() => {
  // Python rounds an exact half to the even digit, and toFixed rounds it up.
  const tenths = (number) => (number % 1 === 0.25 ? number - 0.05 : number).toFixed(1);
  const percent = (rate) => (rate === null ? "–" : `${tenths(rate * 100)}%`);
  const points = (delta) => `${delta < 0 ? "−" : "+"}${tenths(Math.abs(delta) * 100)}`;
  return {
    percent, points,
    interval: ({ low, high }) => `${tenths(low * 100)}–${percent(high)}`,
    pointsInterval: ({ low, high }) => `${points(low)} to ${points(high)}`,
    counted: (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`,
    inNaturalOrder: new Intl.Collator("en", { numeric: true }).compare,
  };
})();
