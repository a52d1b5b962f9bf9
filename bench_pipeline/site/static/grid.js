// Search, filters, order and arrow keys for the grid of problems. GRID comes from its data file.
(() => {
  "use strict";
  const table = document.getElementById("grid");
  const form = document.querySelector(".filters");
  const pages = document.getElementById("pages");
  const pointed = document.getElementById("pointed");
  const body = table.tBodies[0];
  const LEADING = 2; // the columns before the first entry's
  const ROOMY = 10; // more entries than this have their names turned
  const headers = [...table.tHead.rows[0].cells].slice(LEADING);
  const rows = GRID.rows.map((row) => ({
    ...row,
    cells: row.cells ? row.cells.split(" ").map((number) => GRID.cells[number]) : [],
    text: [row.id, row.title, ...row.slices].join("\n").toLowerCase(),
  }));
  const SHOWN = {
    differ: (cells) => new Set(cells.map((cell) => cell.mark)).size > 1,
    failed: (cells) => cells.some((cell) => cell.kind !== "pass"),
    unsolved: (cells) => cells.length && cells.every((cell) => cell.kind === "fail"),
    solved: (cells) => cells.length && cells.every((cell) => cell.kind === "pass"),
  };
  // The rows come in order of id, and sorting is stable.
  const ORDERS = {
    hardest: (a, b) => (a.mean ?? 2) - (b.mean ?? 2),
    easiest: (a, b) => (b.mean ?? -1) - (a.mean ?? -1),
  };
  const fields = [...form.elements];
  let page;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // A whole name picks that entry alone, though it may be part of another's name.
  function chosenColumns() {
    const names = GRID.entries.map((entry) => entry.id);
    const all = names.map((_, column) => column);
    const typed = form.elements.entries.value;
    const terms = names.includes(typed) ? [typed] : typed.split(",").map((term) => term.trim()).filter(Boolean);
    const matches = (name, term) => (names.includes(term) ? name === term : name.toLowerCase().includes(term.toLowerCase()));
    return terms.length ? all.filter((column) => terms.some((term) => matches(names[column], term))) : all;
  }

  function chosenRows(columns) {
    const { q, show, sort } = form.elements;
    const words = q.value.toLowerCase().split(/\s+/).filter(Boolean);
    const graded = (row) => columns.map((column) => row.cells[column]).filter((cell) => cell.kind !== "none");
    const found = rows.filter(
      (row) => words.every((word) => row.text.includes(word)) && (!show.value || SHOWN[show.value](graded(row))),
    );
    return sort.value ? found.sort(ORDERS[sort.value]) : found;
  }

  function drawnRow(row, columns) {
    const linked = (text, fragment) =>
      row.path ? element("a", { href: table.dataset.root + row.path + fragment, tabIndex: -1 }, text) : text;
    const title = row.title ? [element("small", {}, row.title)] : [];
    const cells = columns.map((column) => {
      const { kind, mark, words } = row.cells[column];
      const { id, anchor } = GRID.entries[column];
      return element("td", { className: kind, title: `${id} on ${row.id}: ${words}` }, linked(mark, `#${anchor}`));
    });
    const name = element("th", { scope: "row" }, linked(row.id, ""), ...title);
    return element("tr", {}, name, element("td", {}, row.meanText), ...cells);
  }

  function query(number) {
    const state = new URLSearchParams(fields.filter((field) => field.value).map((field) => [field.name, field.value]));
    if (number !== Number(table.dataset.page)) state.set("page", number);
    return `${location.pathname}${String(state) && "?"}${state}`;
  }

  function draw() {
    const columns = chosenColumns();
    const found = chosenRows(columns);
    // Fewer columns leave room for more rows.
    const size = Math.min(GRID.mostRows, GRID.pageSize * (Math.floor(headers.length / columns.length) || 1));
    const nPages = Math.max(1, Math.ceil(found.length / size));
    page = Math.min(Math.max(1, page), nPages);
    const visible = found.slice((page - 1) * size, page * size);
    headers.forEach((header, column) => (header.hidden = !columns.includes(column)));
    table.classList.toggle("crowded", columns.length > ROOMY);
    body.replaceChildren(...visible.map((row) => drawnRow(row, columns)));
    rove(body.rows[0]?.cells[0]);
    const links = Array.from({ length: nPages }, (_, index) =>
      element("a", { href: query(index + 1), ariaCurrent: index + 1 === page ? "page" : null }, index + 1),
    );
    pages.replaceChildren(pages.firstElementChild, ...links);
    pages.parentElement.hidden = nPages === 1;
    document.getElementById("count").textContent =
      `${found.length} of ${rows.length} problems, ${columns.length} of ${headers.length} entries` +
      (nPages > 1 ? `, page ${page} of ${nPages}` : "");
  }

  function turnTo(number) {
    page = number;
    draw();
    table.parentElement.scrollTop = 0;
    history.replaceState(null, "", query(page));
  }

  // The whole grid is one stop for Tab.
  function rove(cell) {
    body.querySelectorAll("[tabindex='0']").forEach((each) => (each.tabIndex = -1));
    const target = cell?.querySelector("a") ?? cell;
    if (target) target.tabIndex = 0;
    return target;
  }

  body.addEventListener("keydown", (event) => {
    const cell = event.target.closest("td, th");
    const far = Infinity;
    const step = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -far], End: [0, far],
    }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const within = (index, items) => items[Math.min(Math.max(0, index), items.length - 1)];
    const row = within(cell.parentElement.sectionRowIndex + step[0], body.rows);
    const next = within(cell.cellIndex + step[1], row.cells);
    rove(next).focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  for (const kind of ["focusin", "pointerover"]) {
    body.addEventListener(kind, (event) => {
      pointed.textContent = event.target.closest("td")?.title || "Arrow keys move between cells.";
    });
  }
  pages.addEventListener("click", (event) => {
    if (event.target.tagName !== "A" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    turnTo(Number(event.target.textContent));
    pages.querySelector("[aria-current]").focus({ preventScroll: true });
  });
  form.addEventListener("input", () => turnTo(1));
  form.addEventListener("submit", (event) => event.preventDefault());

  const given = new URLSearchParams(location.search);
  fields.forEach((field) => {
    field.value = given.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  });
  page = parseInt(given.get("page") ?? table.dataset.page) || 1;
  // With many entries, their links would stand between Tab and the cells.
  if (headers.length > ROOMY) headers.forEach((header) => (header.firstElementChild.tabIndex = -1));
  form.hidden = pointed.hidden = false;
  table.parentElement.removeAttribute("tabindex");
  draw();
})();
