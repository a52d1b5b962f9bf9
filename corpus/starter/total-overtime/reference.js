function total_overtime(hours) {
  return hours.reduce((total, worked) => total + Math.max(0, worked - 8), 0);
}
