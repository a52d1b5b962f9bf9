function select_pages(selection, last_page) {
  const number = (text) => (/^\d+$/.test(text) ? Number(text) : NaN);
  const chosen = new Set();
  for (const item of selection.split(",")) {
    const removing = item.startsWith("!");
    const [span, ...steps] = item.slice(removing ? 1 : 0).split("/");
    const bounds = span.split("-").map((text) => (text === "$" ? last_page : number(text)));
    if (bounds.length > 2 || steps.length > bounds.length - 1) continue;
    const step = steps.length === 1 ? number(steps[0]) : 1;
    if (!(step > 0) || !bounds.every((page) => page >= 1 && page <= last_page)) continue;
    const [a, b = a] = bounds;
    for (let offset = 0; offset <= Math.abs(b - a); offset += step) {
      const page = a > b ? a - offset : a + offset;
      if (removing) chosen.delete(page);
      else chosen.add(page);
    }
  }
  return [...chosen];
}
