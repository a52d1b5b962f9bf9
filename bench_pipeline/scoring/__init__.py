"""From verdicts to the scoreboard, paired comparisons and the leaderboard."""
