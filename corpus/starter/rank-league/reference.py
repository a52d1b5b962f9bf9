def rank_league(teams: int, games: list[list[int]]) -> list[int]:
    difference = [0] * teams
    for a, b, goals_a, goals_b in games:
        difference[a] += goals_a - goals_b
        difference[b] += goals_b - goals_a

    def rank(group: list[int]) -> list[int]:
        points = dict.fromkeys(group, 0)
        for a, b, goals_a, goals_b in games:
            if a in points and b in points:
                if goals_a == goals_b:
                    points[a] += 1
                    points[b] += 1
                else:
                    points[a if goals_a > goals_b else b] += 3
        levels = sorted(set(points.values()), reverse=True)
        if len(levels) == 1:
            return sorted(group, key=lambda team: (-difference[team], team))
        return [team for level in levels for team in rank([t for t in group if points[t] == level])]

    return rank(list(range(teams)))
