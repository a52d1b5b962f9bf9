function keep_short_words(words, limit) {
  return words.filter((word) => word.length <= limit);
}
