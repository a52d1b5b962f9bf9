function count_question_marks(text) {
  return text.split("?").length - 1;
}
