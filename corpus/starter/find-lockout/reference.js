function find_lockout(seconds, succeeded, period) {
  for (let i = 2; i < seconds.length; i++) {
    const allFailed = !succeeded.slice(i - 2, i + 1).includes(true);
    if (allFailed && seconds[i] - seconds[i - 2] <= period) return seconds[i];
  }
  return null;
}
