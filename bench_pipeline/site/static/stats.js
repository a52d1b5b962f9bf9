// The intervals of the package `stats`, which gives the reasons. A test holds the two to each other.
// `labels` are each problem's group.
"use strict";

const stats = (() => {
  const ALPHA = 0.05;
  const Z = 1.959963984540054;
  const RESAMPLES = 2000;

  // With Neumaier's correction, so that a mean rounds as Python's does.
  function sum(values) {
    let total = 0, lost = 0;
    for (const value of values) {
      const next = total + value;
      lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
      total = next;
    }
    return total + lost;
  }

  const mean = (values) => sum(values) / values.length;

  // Stirling's series, after moving the argument to where it is exact enough.
  function logGamma(x) {
    if (x < 15) return logGamma(x + 1) - Math.log(x);
    const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
    return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
  }

  // The continued fraction of DLMF 8.17.22, by Lentz's method.
  function betaCdf(x, a, b) {
    if (x <= 0 || x >= 1) return Number(x >= 1);
    if (x > (a + 1) / (a + b + 2)) return 1 - betaCdf(1 - x, b, a);
    const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
    let fraction = 1, upper = 1, lower = 0;
    for (let j = 1; j < 100000; j++) {
      const m = j >> 1;
      const term = ((j % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x) / ((a + j - 1) * (a + j));
      lower = 1 / (1 + term * lower || 1e-300);
      upper = 1 + term / upper || 1e-300;
      fraction *= upper * lower;
      if (Math.abs(upper * lower - 1) < 1e-15) break;
    }
    return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / a / fraction;
  }

  function betaQuantile(p, a, b) {
    let low = 0, high = 1;
    for (let step = 0; step < 50; step++) {
      const middle = (low + high) / 2;
      if (betaCdf(middle, a, b) < p) low = middle;
      else high = middle;
    }
    return (low + high) / 2;
  }

  function groupsOf(values, labels) {
    const groups = new Map();
    labels.forEach((label, at) => {
      if (!groups.has(label)) groups.set(label, { size: 0, total: 0 });
      groups.get(label).size += 1;
      groups.get(label).total += values[at];
    });
    return [...groups.values()];
  }

  // The mean, its cluster-robust variance and its degrees of freedom. A pad is a group of the mean size.
  function paddedMean(groups, pads) {
    const n = groups.length + pads.length;
    const meanSize = mean(groups.map((group) => group.size));
    const parts = [
      ...groups.map(({ size, total }) => [size / meanSize / n, total / size]),
      ...pads.map((pad) => [1 / n, pad]),
    ];
    const centre = sum(parts.map(([share, value]) => share * value));
    const [second, third] = [2, 3].map((power) => sum(parts.map(([share]) => share ** power)));
    const seen = sum(parts.map(([share, value]) => (share * (value - centre)) ** 2));
    return { centre, variance: (seen * second) / (second - 2 * third + second ** 2), freedom: 1 / second - 1 };
  }

  // Python's random.Random(seed).random, which is a Mersenne Twister.
  function randomNumbers(seed) {
    const words = new Uint32Array(624);
    const mixed = (at, factor) => Math.imul(words[at - 1] ^ (words[at - 1] >>> 30), factor);
    words[0] = 19650218;
    for (let at = 1; at < 624; at++) words[at] = mixed(at, 1812433253) + at;
    for (let round = 0, at = 1; round < 624 + 623; round++) {
      words[at] = round < 624 ? (words[at] ^ mixed(at, 1664525)) + seed : (words[at] ^ mixed(at, 1566083941)) - at;
      if (++at === 624) [words[0], at] = [words[623], 1];
    }
    words[0] = 0x80000000;
    let at = 0;
    function next() {
      const joined = (words[at] & 0x80000000) | (words[(at + 1) % 624] & 0x7fffffff);
      let word = (words[at] = words[(at + 397) % 624] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0));
      at = (at + 1) % 624;
      word ^= word >>> 11;
      word ^= (word << 7) & 0x9d2c5680;
      word ^= (word << 15) & 0xefc60000;
      return word ^ (word >>> 18);
    }
    return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
  }

  // Every entry of a table takes the same draws, so the last ones are kept.
  let kept = {};
  function bootstrap(groups, seed) {
    const n = groups.length;
    if (kept.n !== n || kept.seed !== seed) {
      const random = randomNumbers(seed);
      kept = { n, seed, draws: new Uint32Array(n * RESAMPLES).map(() => n * random()) };
    }
    const means = new Float64Array(RESAMPLES).map((_, resample) => {
      let total = 0, size = 0;
      for (let at = resample * n; at < (resample + 1) * n; at++) {
        total += groups[kept.draws[at]].total;
        size += groups[kept.draws[at]].size;
      }
      return total / size;
    }).sort();
    const tail = Math.round((RESAMPLES * ALPHA) / 2);
    return { low: means[tail - 1], high: means[RESAMPLES - tail] };
  }

  function effectiveSize(groups, samples) {
    const n = samples.length;
    const { centre, variance } = paddedMean(groups, [0, 1]);
    const size = (((centre * (1 - centre)) / variance) * groups.length) / (groups.length + 2);
    const least = n ** 2 / sum(groups.map((group) => group.size ** 2));
    return Math.min(Math.max(size, least), n ** 2 / sum(samples.map((count) => 1 / count)));
  }

  function rateInterval(scores, samples, labels, method) {
    const groups = groupsOf(scores, labels);
    if (method.interval === "bootstrap") return bootstrap(groups, method.seed);
    const trials = effectiveSize(groups, samples);
    const passed = mean(scores) * trials, failed = trials - passed;
    if (method.interval === "wilson") {
      const centre = passed + Z ** 2 / 2, half = Z * Math.sqrt((passed * failed) / trials + Z ** 2 / 4);
      const [low, high] = [centre - half, centre + half].map((end) => end / (trials + Z ** 2));
      return { low: Math.max(0, low), high: Math.min(1, high) };
    }
    return {
      low: passed > 0 ? betaQuantile(ALPHA / 2, passed, failed + 1) : 0,
      high: failed > 0 ? betaQuantile(1 - ALPHA / 2, passed + 1, failed) : 1,
    };
  }

  // The mean of paired differences, with the interval of the padded t-test.
  function difference(gaps, labels) {
    const { centre, variance, freedom } = paddedMean(groupsOf(gaps, labels), [-1, 1]);
    const t = Math.sqrt(freedom * (1 / betaQuantile(ALPHA, freedom / 2, 0.5) - 1));
    const delta = mean(gaps), half = t * Math.sqrt(variance);
    return {
      delta,
      low: Math.max(-1, Math.min(delta, centre - half)),
      high: Math.min(1, Math.max(delta, centre + half)),
    };
  }

  return { mean, rateInterval, difference };
})();
