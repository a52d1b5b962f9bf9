function join_with_arrows(stops) {
  return stops.join(" -> ");
}
