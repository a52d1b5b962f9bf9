def add_bonus_to_scores(scores: list[int], bonus: int) -> list[int]:
    return [score + bonus for score in scores]
