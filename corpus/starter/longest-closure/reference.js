function longest_closure(open_days) {
  const open = [...open_days.keys()].filter((day) => open_days[day]);
  if (open.length === 0) return -1;
  return Math.max(...open.map((day, i) => (open[i + 1] ?? open[0] + open_days.length) - day - 1));
}
