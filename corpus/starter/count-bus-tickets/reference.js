function count_bus_tickets(rides, validity) {
  let tickets = 0;
  let uncovered = rides;
  while (uncovered.length > 0) {
    const bought = uncovered[0];
    uncovered = uncovered.filter((minute) => minute - bought >= validity);
    tickets++;
  }
  return tickets;
}
