function minutes_since_midnight(hours, minutes) {
  return 60 * hours + minutes;
}
