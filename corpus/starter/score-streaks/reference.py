def score_streaks(shots: str) -> int:
    score = streak = 0
    for shot in shots:
        if shot == "H":
            streak += 1
            score += min(streak, 3)
        elif shot == "M":
            streak = 0
            score = max(0, score - 1)
    return score
