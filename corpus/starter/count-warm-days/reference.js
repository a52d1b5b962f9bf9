function count_warm_days(temperatures, threshold) {
  return temperatures.filter((temperature) => temperature > threshold).length;
}
