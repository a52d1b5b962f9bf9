function schedule_workshop(durations, needs, workers) {
  const urgency = [...durations];
  for (let round = 0; round < durations.length; round++) {
    needs.forEach((required, job) => {
      for (const earlier of required) {
        urgency[earlier] = Math.max(urgency[earlier], durations[earlier] + urgency[job]);
      }
    });
  }
  const jobs = [...durations.keys()];
  const starts = durations.map(() => Infinity);
  const end = (job) => starts[job] + durations[job];
  let now = 0;
  while (starts.includes(Infinity)) {
    const running = jobs.filter((job) => starts[job] <= now && now < end(job));
    const ready = jobs
      .filter((job) => starts[job] === Infinity && needs[job].every((need) => end(need) <= now))
      .sort((a, b) => urgency[b] - urgency[a] || durations[a] - durations[b] || a - b);
    if (running.length < workers && ready.length > 0) starts[ready[0]] = now;
    else now = Math.min(...running.map(end));
  }
  return starts;
}
