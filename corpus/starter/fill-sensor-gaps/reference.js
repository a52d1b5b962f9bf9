function fill_sensor_gaps(readings, longest) {
  return readings.map((reading, i) => {
    if (reading !== null) return reading;
    let before = i;
    let after = i;
    while (readings[before] === null) before--;
    while (readings[after] === null) after++;
    return before >= 0 && after - before - 1 <= longest ? readings[before] : null;
  });
}
