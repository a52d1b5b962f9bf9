function total_water_spilled(capacity, changes) {
  let room = capacity;
  let spilled = 0;
  for (const change of changes) {
    const accepted = Math.min(change, room);
    spilled += change - accepted;
    room = Math.min(capacity, room - accepted);
  }
  return spilled;
}
