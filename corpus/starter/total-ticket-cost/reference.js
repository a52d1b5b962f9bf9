function total_ticket_cost(adults, children) {
  return adults * 12 + children * 7;
}
