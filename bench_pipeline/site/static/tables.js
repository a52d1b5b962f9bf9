// Searching and sorting the rankings, and showing the first rows of a long one.
"use strict";

const tables = (() => {
  const FIRST_ROWS = 15;
  const search = document.getElementById("search");
  const drawers = new Map();

  // A heading's data-sort is the key of its column, after a minus if the highest should come first.
  const keyOf = (order) => order?.replace(/^-/, "");

  // A cell without a data-value is sorted by the number that it shows. Unknown ones come last.
  function comparing(heading, sign) {
    const cellOf = (row) => row.cells[heading.cellIndex];
    const nameOf = (row) => cellOf(row).querySelector("a").textContent;
    if (heading.dataset.sort === "name") return (a, b) => sign * figures.inNaturalOrder(nameOf(a), nameOf(b));
    const valueOf = (row) => parseFloat(cellOf(row).dataset.value ?? cellOf(row).textContent);
    return (a, b) => isNaN(valueOf(a)) - isNaN(valueOf(b)) || sign * (valueOf(a) - valueOf(b)) || 0;
  }

  function makeSortable(heading) {
    const first = heading.dataset.sort;
    const orders = [null, first, first.startsWith("-") ? keyOf(first) : `-${first}`];
    const onclick = () => view.change({ sort: orders[Math.max(0, orders.indexOf(view.get("sort"))) + 1] });
    heading.replaceChildren(view.element("button", { type: "button", onclick }, heading.textContent));
  }

  function manage(table) {
    const headings = [...table.querySelectorAll("[data-sort]")];
    const whole = table.closest("#overall") ? "overall" : "rows";
    function onclick() {
      view.change({ [whole]: view.has(whole) ? null : "all" });
      if (!view.has(whole)) more.scrollIntoView({ block: "nearest" });
    }
    const more = view.element("button", { type: "button", className: "more", onclick });
    const status = view.element("p", { className: "soft found", role: "status" });
    let rows = [...table.tBodies[0].rows];
    headings.forEach(makeSortable);
    table.parentElement.after(status, more);

    function draw(newRows = rows) {
      rows = newRows;
      const order = view.get("sort"), query = (view.get("q") ?? "").trim();
      const sorting = headings.find((heading) => keyOf(heading.dataset.sort) === keyOf(order));
      const sign = order?.startsWith("-") ? -1 : 1;
      for (const heading of headings) heading.removeAttribute("aria-sort");
      sorting?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const words = query.toLowerCase().split(/\s+/);
      const found = rows.filter((row) => {
        const text = row.querySelector(".name").textContent.toLowerCase();
        return words.every((word) => text.includes(word));
      });
      if (sorting) found.sort(comparing(sorting, sign));
      const isLong = found.length > FIRST_ROWS + 5;
      const shown = isLong && !view.has(whole) ? found.slice(0, FIRST_ROWS) : found;
      const body = table.tBodies[0];
      // Moving a row would take the focus from it.
      if (shown.length !== body.rows.length || shown.some((row, at) => row !== body.rows[at])) {
        body.replaceChildren(...shown);
      }
      more.hidden = !isLong;
      more.textContent = view.has(whole) ? `Show the first ${FIRST_ROWS}` : `Show all ${found.length} entries`;
      status.textContent = query ? `${found.length} of ${rows.length} entries match “${query}”.` : "";
    }

    drawers.set(table, draw);
    view.onChange(draw);
  }

  document.querySelectorAll("table.ranking").forEach(manage);
  search.addEventListener("input", () => view.change({ q: search.value || null }, search));
  view.onChange(() => (search.value = view.get("q") ?? ""));
  document.getElementById("tools").hidden = false;

  return { setRows: (table, rows) => drawers.get(table)(rows) };
})();
