function repair_deadline(arrival, effort, shifts, holidays) {
  const DAY = 1440;
  const daysOff = new Set(holidays);
  const staffed = (time) =>
    shifts.some(([begin, finish]) => {
      const day = Math.floor((time - begin) / DAY);
      const length = (finish - begin + DAY) % DAY;
      return day >= 0 && !daysOff.has(day) && time < day * DAY + begin + length;
    });
  // From this time onward every stretch of one day holds the same amount of work.
  const steady = Math.max(arrival, (Math.max(0, ...holidays) + 2) * DAY);
  let perDay = 0;
  for (let time = steady; time < steady + DAY; time++) if (staffed(time)) perDay++;
  let time = arrival;
  let left = effort;
  while (left > 0) {
    if (time === steady) {
      const wholeDays = Math.ceil(left / perDay) - 1;
      time += wholeDays * DAY;
      left -= wholeDays * perDay;
    }
    if (staffed(time)) left--;
    time++;
  }
  return time;
}
