def count_question_marks(text: str) -> int:
    return text.count("?")
