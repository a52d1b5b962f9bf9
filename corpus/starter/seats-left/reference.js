function seats_left(capacity, bookings) {
  const left = bookings.reduce((seats, booking) => seats - booking, capacity);
  return left < 0 ? 0 : left;
}
