// Rates on the problems that a filter leaves, by the rules of scoring/ranking.py. It gives no ranks.
// `counts` is a suite's data file, and `places` are positions among its problems.
"use strict";

const scoring = (() => {
  const scoreOn = (entry, at) => entry.passed[at] / entry.graded[at];
  const labelsOf = (counts, places) => places.map((at) => counts.problems[at].group);

  function isChosen(problem, { slices, from, to }) {
    if (!slices.every((slice) => problem.slices.includes(slice))) return false;
    if (!from && !to) return true;
    const { day } = problem;
    return day !== null && !problem.isRegression && day >= (from || day) && day <= (to || day);
  }

  function rate(counts, entry, places) {
    const own = places.filter((at) => entry.graded[at]);
    if (!own.length) return { value: null, nProblems: 0 };
    const scores = own.map((at) => scoreOn(entry, at));
    const samples = own.map((at) => entry.graded[at]);
    const ends = stats.rateInterval(scores, samples, labelsOf(counts, own), counts.method);
    return { value: stats.mean(scores), nProblems: own.length, ...ends };
  }

  // The problems that are scored, and why each entry could not be ranked on them, if it could not.
  function narrowed(counts, filter) {
    const chosen = [...counts.problems.keys()].filter((at) => isChosen(counts.problems[at], filter));
    const start = filter.from || (filter.to && chosen.map((at) => counts.problems[at].day).sort()[0]);
    const faults = new Map(counts.entries.map((entry) => {
      const coverage = stats.mean(chosen.map((at) => entry.graded[at] / entry.planned[at]));
      if (!coverage) return [entry, "missing"];
      if (coverage < counts.method.minCoverage - 1e-12) return [entry, "partial"];
      return [entry, start && entry.cutoff && entry.cutoff >= start ? "may have seen these" : null];
    }));
    const sound = counts.entries.filter((entry) => !faults.get(entry));
    const shared = chosen.filter((at) => sound.every((entry) => entry.graded[at]));
    if (shared.length) return { places: shared, nUnshared: chosen.length - shared.length, faults };
    for (const entry of sound) faults.set(entry, "shares no problem");
    return { places: chosen, nUnshared: 0, faults };
  }

  // On those of the places that both entries answered. Null if there is none.
  function paired(counts, a, b, places) {
    const both = places.filter((at) => a.graded[at] && b.graded[at]);
    if (!both.length) return null;
    const gaps = both.map((at) => scoreOn(a, at) - scoreOn(b, at));
    return {
      ...stats.difference(gaps, labelsOf(counts, both)),
      places: both,
      ahead: both.filter((_, index) => gaps[index] > 0),
      behind: both.filter((_, index) => gaps[index] < 0),
    };
  }

  return { scoreOn, rate, narrowed, paired };
})();
