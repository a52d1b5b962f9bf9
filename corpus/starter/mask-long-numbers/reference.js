function mask_long_numbers(text) {
  return text.replace(/\d+/g, (digits) =>
    digits.length < 5 ? digits : digits.slice(-2).padStart(digits.length, "*"),
  );
}
