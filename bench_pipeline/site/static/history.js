// Choosing the entries that the history chart shows. The pipeline worked out their paths.
"use strict";

(() => {
  const COLOURS = 8;
  const { element, shape } = view;
  const section = document.getElementById("history");
  if (!section) return;

  const [legend, plot, select] = [".legend", ".lines", "select"].map((part) => section.querySelector(part));
  const [yAxis, zoomed] = [".y-axis", ".zoomed"].map((part) => section.querySelector(part));
  const first = {
    items: [...legend.children], lines: [...plot.children],
    ticks: [...yAxis.children], viewBox: zoomed.getAttribute("viewBox"),
  };
  const shown = () => [...legend.children].map((item) => item.dataset.entry);

  function withControls(item) {
    const remove = element("button", { type: "button" }, "×");
    remove.setAttribute("aria-label", `Remove ${item.querySelector("b").textContent} from the chart`);
    remove.addEventListener("click", () => {
      const left = shown().filter((key) => key !== item.dataset.entry);
      view.change({ line: left.length ? left : "" });
      select.focus({ preventScroll: true });
    });
    for (const [type, isLit] of [["pointerenter", true], ["pointerleave", false], ["focusin", true], ["focusout", false]]) {
      item.addEventListener(type, () => plot.children[shown().indexOf(item.dataset.entry)]?.classList.toggle("lit", isLit));
    }
    item.append(remove);
    return item;
  }

  // In percent, between the round values next to the lines.
  function scaleOf(lines) {
    if (!lines.length) return first;
    const low = 100 * Math.min(...lines.map((line) => line.low)), high = 100 * Math.max(...lines.map((line) => line.high));
    const step = [2, 5, 10].find((each) => high - low <= 5 * each) ?? 20;
    const top = Math.max(1, Math.ceil(high / step)) * step, bottom = Math.min(top - step, Math.floor(low / step) * step);
    const ticks = [];
    for (let value = bottom; value <= top; value += step) {
      const y = `${(100 * (top - value)) / (top - bottom)}%`;
      ticks.push(shape("line", { class: "grid", x2: "100%", y1: y, y2: y }), shape("text", { class: "y", x: -10, y, dy: 4 }, `${value}%`));
    }
    return { ticks, viewBox: `0 ${100 - top} 100 ${top - bottom}` };
  }

  function drawnFrom(all) {
    const lines = [...new Set(view.getAll("line"))].flatMap((key) => all.filter((line) => line.key === key));
    return {
      ...scaleOf(lines),
      items: lines.map((line, at) => {
        const item = element("li", { className: `line-${at % COLOURS}` },
          element("b", {}, view.nameOf(line.key)), element("span", {}, line.latest));
        item.dataset.entry = line.key;
        return withControls(item);
      }),
      lines: lines.map((line, at) => shape("g", { class: `line-${at % COLOURS}` },
        shape("title", {}, view.nameOf(line.key)),
        ...["band", "line", "corrected"].map((part) => shape("path", { class: part, d: line[part] })))),
    };
  }

  async function draw() {
    const all = view.has("line") && (await view.load(section.dataset.lines));
    const { items, lines, ticks, viewBox } = all && view.has("line") ? drawnFrom(all) : first;
    legend.replaceChildren(...items);
    plot.replaceChildren(...lines);
    yAxis.replaceChildren(...ticks);
    zoomed.setAttribute("viewBox", viewBox);
  }

  first.items.forEach(withControls);
  select.append(...[...view.rows.keys()].map((key) => new Option(view.nameOf(key), key)));
  section.querySelector(".tools button").addEventListener("click", () => {
    view.change({ line: [...new Set([...shown(), select.value])] });
  });
  section.querySelector(".tools").hidden = false;
  view.onChange(() => draw().catch((error) => legend.replaceChildren(element("li", {}, error.message))));
})();
