function price_per_person(bill, tip, people) {
  return (bill + tip) / people;
}
