function count_sturdy_serials(low, high, divisor) {
  const whole = new Map();
  // Counts the sturdy numbers in range that consist of `prefix` and `left` more digits.
  const extend = (prefix, left, digitSum) => {
    const smallest = prefix * 10 ** left;
    const largest = smallest + 10 ** left - 1;
    if (smallest > high || largest < low) return 0;
    if (left === 0) return digitSum % divisor === 0 ? 1 : 0;
    const inside = smallest >= low && largest <= high;
    const key = `${prefix % 10},${left},${digitSum % divisor}`;
    if (inside && whole.has(key)) return whole.get(key);
    let count = 0;
    for (let digit = 0; digit <= 9; digit++) {
      if (Math.abs(digit - (prefix % 10)) === 1) continue;
      count += extend(prefix * 10 + digit, left - 1, digitSum + digit);
    }
    if (inside) whole.set(key, count);
    return count;
  };
  let total = low === 0 ? 1 : 0;
  for (let left = 0; 10 ** left <= high; left++) {
    for (let first = 1; first <= 9 && first * 10 ** left <= high; first++) {
      total += extend(first, left, first);
    }
  }
  return total;
}
