// Filtering the problems by slice and date. The filtered table has rates and intervals, and no ranks.
"use strict";

const filters = (() => {
  const DAY_MS = 86400000;
  const { element, shape } = view;
  const byId = (id) => document.getElementById(id);
  const box = byId("filters");
  const countsUrl = byId("ranking").dataset.counts;
  const counts = () => (countsUrl ? view.load(countsUrl) : Promise.resolve(null));
  if (!box) return { counts, current: () => null };

  const selects = [...box.querySelectorAll("select")];
  // The page's own window, whose ranking the pipeline made.
  const own = { slices: [box.dataset.slice].filter(Boolean), from: box.dataset.from, to: box.dataset.to };
  const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !isNaN(Date.parse(text));

  // A key that is absent from the URL is as in the page's window, and an empty one is no limit.
  function chosen() {
    const [from, to] = ["from", "to"].map((end) => view.get(end) ?? own[end]).map((day) => (isDate(day) ? day : ""));
    return { slices: view.has("slice") ? view.getAll("slice").filter(Boolean) : own.slices, from, to };
  }

  // Null while the published ranking is shown.
  const current = () => (JSON.stringify(chosen()) === JSON.stringify(own) ? null : chosen());

  function setUpDates() {
    const first = Date.parse(byId("from").min), nDays = Number(byId("from-slider").max);
    const dayAt = (place) => new Date(first + place * DAY_MS).toISOString().slice(0, 10);
    const slider = (end) => byId(`${end}-slider`);
    const limits = { from: 0, to: nDays };
    for (const end of ["from", "to"]) {
      const changeTo = (day) => ({ [end]: day === own[end] ? null : day });
      function dragged() {
        const places = [slider("from").valueAsNumber, slider("to").valueAsNumber];
        const place = end === "from" ? Math.min(...places) : Math.max(...places);
        return changeTo(place === limits[end] ? "" : dayAt(place));
      }
      // A drag reaches the URL when it ends. No change event says so, because `draw` sets the value.
      let isDragging = false;
      slider(end).addEventListener("pointerdown", () => (isDragging = true));
      slider(end).addEventListener("input", () => (isDragging ? view.preview : view.change)(dragged(), slider(end)));
      for (const type of ["pointerup", "pointercancel"]) {
        addEventListener(type, () => {
          if (isDragging) view.change({});
          isDragging = false;
        });
      }
      byId(end).addEventListener("change", () => view.change(changeTo(byId(end).value), byId(end)));
      byId(end).addEventListener("blur", () => draw());
    }

    function draw() {
      const filter = chosen();
      for (const end of ["from", "to"]) {
        const day = filter[end] || dayAt(limits[end]);
        slider(end).value = (Date.parse(day) - first) / DAY_MS;
        slider(end).setAttribute("aria-valuetext", day);
        // Setting a date that is being typed would start the typing again.
        if (byId(end) !== document.activeElement) byId(end).value = day;
      }
      const [from, to] = [slider("from").valueAsNumber / nDays, slider("to").valueAsNumber / nDays];
      box.querySelectorAll("rect").forEach((bar, at, bars) => {
        bar.classList.toggle("chosen", (at + 1) / bars.length > from && at / bars.length <= to);
      });
      // Where the thumbs meet, the one that has room to move must be on top.
      slider("from").classList.toggle("above", from > 0.5);
    }
    view.onChange(draw);
  }

  function rowOf(entry, rate, fault, isDated) {
    const at = (value) => `${100 * value}%`;
    const strip = rate.value !== null && shape("svg", { class: fault ? "strip faint" : "strip", "aria-hidden": true },
      shape("rect", { width: at(rate.value), height: "100%" }),
      shape("line", { x1: at(rate.low), x2: at(rate.high), y1: "50%", y2: "50%" }),
      shape("circle", { cx: at(rate.value), cy: "50%", r: 4 }));
    const score = element("td", { className: "score" }, figures.percent(rate.value),
      strip && element("small", {}, figures.interval(rate)));
    score.dataset.value = rate.value;
    const published = view.rows.get(entry.key);
    const mark = fault ?? (isDated && !entry.cutoff && "cutoff unknown");
    const cutoff = isDated && entry.cutoff && `Training cutoff ${entry.cutoff}`;
    return element("tr", {},
      element("th", { className: "name", scope: "row" }, published.querySelector("a").cloneNode(true), " ",
        ...[...published.querySelectorAll(".tag.own")].flatMap((tag) => [tag.cloneNode(true), " "]),
        mark && element("span", { className: fault ? "tag flagged" : "tag" }, mark),
        cutoff ? element("small", {}, cutoff) : published.querySelector(".name small")?.cloneNode(true)),
      score,
      element("td", { className: "plot" }, strip),
      element("td", { className: "wide" }, String(rate.nProblems)),
      compare.picker(entry.key));
  }

  function inWords(filter) {
    const dates = [filter.from && `from ${filter.from}`, filter.to && `up to ${filter.to}`].filter(Boolean);
    const slices = filter.slices.length ? ` with ${filter.slices.join(" and ")}` : "";
    return slices + (dates.length ? ` added ${dates.join(" ")}` : "");
  }

  function drawTable(data, filter) {
    const { places, nUnshared, faults } = scoring.narrowed(data, filter);
    const nHeldOut = Number(box.dataset.heldOut);
    const scores = (places.length ? data.entries : [])
      .filter((entry) => view.rows.has(entry.key))
      .map((entry) => ({ entry, rate: scoring.rate(data, entry, places), fault: faults.get(entry) }))
      .sort((a, b) => Boolean(a.fault) - Boolean(b.fault) || (b.rate.value ?? -1) - (a.rate.value ?? -1));
    byId("filtered").querySelector(".banner").replaceChildren(
      element("b", {}, `${figures.counted(places.length, "public problem")}${inWords(filter)}. `),
      "This view is not ranked: no paired test supports its order.",
      nHeldOut ? ` It leaves out the suite's ${figures.counted(nHeldOut, "held-out problem")}.` : "",
      nUnshared ? ` It leaves out ${figures.counted(nUnshared, "problem")} that some entries did not answer.` : "",
      " Only this table and the comparison of two entries are filtered.");
    const isDated = Boolean(filter.from || filter.to);
    tables.setRows(byId("filtered").querySelector("table"),
      scores.map(({ entry, rate, fault }) => rowOf(entry, rate, fault, isDated)));
  }

  let drawn = "null";
  async function draw() {
    for (const select of selects) {
      select.value = [...select.options].find(({ value }) => chosen().slices.includes(value))?.value ?? "";
    }
    let data = null, failure = null;
    if (current()) data = await counts().catch((error) => void (failure = error));
    // The view may have changed while the data loaded.
    const filter = current(), key = JSON.stringify(filter);
    byId("reset").disabled = !filter;
    byId("published").hidden = Boolean(filter && data);
    byId("filtered").hidden = !filter;
    document.querySelector(".instead").hidden = !byId("published").hidden;
    if (failure) byId("filtered").querySelector(".banner").textContent = failure.message;
    else if (filter && data && key !== drawn) drawTable(data, filter);
    drawn = data ? key : "null";
  }

  for (const select of selects) {
    select.addEventListener("change", () => {
      const slices = selects.map(({ value }) => value).filter(Boolean);
      view.change({ slice: String(slices) === String(own.slices) ? null : slices.length ? slices : "" }, select);
    });
  }
  byId("reset").addEventListener("click", () => {
    view.change({ slice: null, from: null, to: null });
    box.querySelector("select, input").focus();
  });
  // Only a phone shows this button.
  const toggle = byId("show-filters");
  toggle.ariaExpanded = Boolean(current());
  toggle.addEventListener("click", () => (toggle.ariaExpanded = toggle.ariaExpanded !== "true"));
  if (byId("from")) setUpDates();
  // By then compare.js is there, which has a cell in each row.
  addEventListener("DOMContentLoaded", () => view.onChange(draw));

  return { counts, current, inWords };
})();
