function count_heater_starts(temperatures, low, high) {
  const decisive = temperatures.filter((t) => t < low || t > high);
  return decisive.filter((t, i) => t < low && (i === 0 || decisive[i - 1] > high)).length;
}
