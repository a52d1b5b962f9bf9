function share_tip_jar(coins, hours) {
  const total = hours.reduce((a, b) => a + b, 0);
  if (total === 0) return hours.map(() => 0);
  const shares = hours.map((worked) => Math.floor((coins * worked) / total));
  const losses = hours.map((worked, i) => coins * worked - shares[i] * total);
  for (let spare = coins - shares.reduce((a, b) => a + b, 0); spare > 0; spare--) {
    const worker = losses.indexOf(Math.max(...losses));
    shares[worker]++;
    losses[worker] = -1;
  }
  return shares;
}
