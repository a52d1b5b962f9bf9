function plan_reading_days(chapters, days) {
  if (chapters.length < days) return [];
  const known = new Map();
  const solve = (read, daysLeft, yesterday) => {
    if (daysLeft === 0) return { roughness: read === chapters.length ? 0 : Infinity, plan: [] };
    const key = `${read},${daysLeft},${yesterday}`;
    if (!known.has(key)) {
      let best = { roughness: Infinity, plan: [] };
      let pages = 0;
      for (let count = 1; read + count + daysLeft - 1 <= chapters.length; count++) {
        pages += chapters[read + count - 1];
        const later = solve(read + count, daysLeft - 1, pages);
        const roughness = later.roughness + (read === 0 ? 0 : Math.abs(pages - yesterday));
        if (roughness < best.roughness) best = { roughness, plan: [count, ...later.plan] };
      }
      known.set(key, best);
    }
    return known.get(key);
  };
  return solve(0, days, 0).plan;
}
