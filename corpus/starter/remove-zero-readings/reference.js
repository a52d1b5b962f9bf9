function remove_zero_readings(readings) {
  return readings.filter((reading) => reading !== 0);
}
