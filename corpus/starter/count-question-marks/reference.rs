fn count_question_marks(text: String) -> i64 {
    text.matches('?').count() as i64
}
