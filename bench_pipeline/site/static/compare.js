// Two entries side by side, and the matrix of every pair.
// A verdict is given only for a pair that the pipeline tested, with its correction.
"use strict";

const compare = (() => {
  const { element } = view;
  const section = document.getElementById("compare");
  if (!section) return { picker: () => null };

  const panel = document.getElementById("comparison");
  const selects = ["a", "b"].map((side) => document.getElementById(`entry-${side}`));
  const picked = () => ["a", "b"].map((side) => (view.rows.has(view.get(side)) ? view.get(side) : null));
  const boxes = new Map([...view.rows.keys()].map((key) => [key, []]));

  function pick(a, b) {
    view.change({ a, b });
    if (a && b) view.goTo(section);
  }

  // A ranking's cell that puts its entry in the comparison. Each entry has one in each table.
  function picker(key, table = 1) {
    const box = element("input", { type: "checkbox", checked: picked().includes(key) });
    box.setAttribute("aria-label", `Compare ${view.nameOf(key)}`);
    box.addEventListener("change", () => {
      const [other = null] = picked().filter((each) => each && each !== key);
      pick(other ?? (box.checked ? key : null), other && box.checked ? key : null);
    });
    boxes.get(key)[table] = box;
    return element("td", { className: "pick" }, box);
  }

  // By the keys of both entries, in either order.
  let tested = null;
  function testedPairs({ keys, pairs }) {
    tested ??= new Map(pairs.flatMap(([first, second, delta, low, high, p, isResolved]) => {
      const verdicts = isResolved ? ["better", "worse"] : ["unresolved", "unresolved"];
      return [
        [`${keys[first]} ${keys[second]}`, { delta, low, high, p, verdict: verdicts[0] }],
        [`${keys[second]} ${keys[first]}`, { delta: -delta, low: -high, high: -low, p, verdict: verdicts[1] }],
      ];
    }));
    return tested;
  }

  function card(title, value, note) {
    return element("div", {}, element("dt", {}, title), element("dd", {}, value, element("small", {}, note)));
  }

  function publishedCard(key) {
    const [rate, interval] = view.rows.get(key).querySelector(".score").childNodes;
    return card(view.nameOf(key), rate.textContent, interval.textContent);
  }

  function differences(counts, leader, other, places) {
    const result = (entry, at) =>
      entry.isCounted ? `${entry.passed[at]}/${entry.graded[at]}` : figures.percent(scoring.scoreOn(entry, at));
    const items = places
      .map((at) => ({ ...counts.problems[at], results: `${result(leader, at)} against ${result(other, at)}` }))
      .sort((a, b) => figures.inNaturalOrder(a.id, b.id))
      .map(({ id, page, results }) => element("li", {},
        page ? element("a", { href: section.dataset.root + page }, id) : element("span", {}, id),
        element("span", {}, results)));
    const title = `${view.nameOf(leader.key)} did better on ${figures.counted(places.length, "public problem")}`;
    return element("div", {}, element("h3", {}, title), items.length && element("ul", { tabIndex: 0 }, ...items));
  }

  function comparison(keys, published, counts) {
    const [nameA, nameB] = keys.map(view.nameOf), filter = filters.current();
    const [a, b] = keys.map((key) => counts?.entries.find((entry) => entry.key === key));
    const places = filter ? scoring.narrowed(counts, filter).places : published.places;
    const own = a && b && places && scoring.paired(counts, a, b, places);
    const pair = !filter && testedPairs(published).get(keys.join(" "));
    if (!pair && !own) {
      return [element("p", { className: "verdict" }, `There are no results here to compare ${nameA} and ${nameB} on.`)];
    }
    const shown = pair || own;
    const cards = pair ? keys.map(publishedCard) : [a, b].map((entry) => {
      const rate = scoring.rate(counts, entry, own.places);
      return card(view.nameOf(entry.key), figures.percent(rate.value), figures.interval(rate));
    });
    cards.push(card("Difference, in points", figures.points(shown.delta), figures.pointsInterval(shown)));
    let verdict, scope;
    if (pair) {
      const pairs = figures.counted(published.pairs.length, "pair");
      cards.push(card("p-value", pair.p, `corrected for ${pairs}`));
      verdict = pair.verdict === "unresolved"
        ? `These problems cannot tell ${nameA} and ${nameB} apart.`
        : `${nameA} is ${pair.verdict} than ${nameB}.`;
      scope = `A paired test on ${figures.counted(published.nProblems, "problem")}.`;
      if (pair.verdict === "unresolved" && pair.low * pair.high > 0 && published.pairs.length > 1) {
        scope += ` The interval excludes zero, but among ${pairs} some would by chance.`;
      }
    } else {
      verdict = `${nameA} against ${nameB}, with no verdict.`;
      scope = `On ${figures.counted(own.places.length, "public problem")}${filter ? filters.inWords(filter) : ""}. `
        + `The pair was not tested, because ${filter ? "this is a filtered view" : "one of them is not ranked"}.`;
    }
    return [
      element("p", { className: "verdict" }, verdict),
      element("p", { className: "soft" }, `${scope} Intervals are 95%, and are not corrected for other pairs.`),
      element("dl", { className: "cards" }, ...cards),
      own && element("div", { className: "differences" },
        differences(counts, a, b, own.ahead), differences(counts, b, a, own.behind)),
    ];
  }

  async function draw() {
    const isPair = ([a, b]) => a && b && a !== b;
    selects.forEach((select, side) => (select.value = picked()[side] ?? ""));
    for (const [key, own] of boxes) own.forEach((box) => (box.checked = picked().includes(key)));
    if (isPair(picked())) {
      try {
        const data = await Promise.all([view.load(section.dataset.window), filters.counts()]);
        // The view may have changed while the data loaded.
        if (isPair(picked())) panel.replaceChildren(...comparison(picked(), ...data).filter(Boolean));
      } catch (error) {
        panel.textContent = error.message;
      }
    }
    panel.hidden = !isPair(picked());
  }

  async function drawMatrix(table) {
    const published = await view.load(section.dataset.window);
    const { keys } = published, pairs = testedPairs(published), names = keys.map(view.nameOf);
    const signs = { better: "▲", worse: "▼", unresolved: "·" };
    function cell(row, column) {
      const pair = pairs.get(`${keys[row]} ${keys[column]}`);
      if (!pair) return element("td", { className: "self" });
      const title = `${names[row]} against ${names[column]}: ${figures.points(pair.delta)} points, p ${pair.p}`;
      return element("td", { className: pair.verdict, title }, signs[pair.verdict]);
    }
    table.replaceChildren(
      element("thead", {}, element("tr", {}, element("td"),
        ...names.map((name) => element("th", { scope: "col" }, element("span", {}, name))))),
      element("tbody", {}, ...names.map((name, row) => element("tr", {},
        element("th", { scope: "row", className: "name" }, name), ...keys.map((_, column) => cell(row, column))))));
    table.onclick = ({ target }) => {
      if (target.matches("td[title]")) pick(keys[target.parentElement.sectionRowIndex], keys[target.cellIndex - 1]);
    };
  }

  for (const [key, row] of view.rows) row.append(picker(key, 0));
  for (const row of document.querySelectorAll("#ranking thead tr")) {
    row.append(element("th", { scope: "col", className: "pick" }, "Compare"));
  }
  for (const select of selects) {
    select.append(...[...view.rows.keys()].map((key) => new Option(view.nameOf(key), key)));
    select.addEventListener("change", () => view.change({ a: selects[0].value || null, b: selects[1].value || null }, select));
  }
  section.hidden = false;
  view.onChange(draw);
  // Whoever follows a link to a comparison came for it. A reload keeps its place.
  if (picked()[0] && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    draw().then(() => view.goTo(section));
  }

  const matrix = document.querySelector("details#pairs");
  if (matrix) {
    const table = matrix.querySelector("table");
    matrix.hidden = false;
    matrix.addEventListener("toggle", () => {
      if (matrix.open !== view.has("pairs")) view.change({ pairs: matrix.open ? "all" : null });
      if (matrix.open && !table.rows.length) drawMatrix(table).catch((error) => (table.createCaption().textContent = error.message));
    });
    view.onChange(() => (matrix.open = view.has("pairs")));
  }

  return { picker };
})();
