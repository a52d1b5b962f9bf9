def count_lead_changes(points: str) -> int:
    margin = changes = 0
    leader = ""
    for team in points:
        margin += 1 if team == "A" else -1
        if margin != 0:
            ahead = "A" if margin > 0 else "B"
            if leader and ahead != leader:
                changes += 1
            leader = ahead
    return changes
