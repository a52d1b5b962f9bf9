-- The latest leaderboard.
SELECT suite, rank_low, rank_high, entry, pass_at_1, ci_low, ci_high
FROM leaderboard
WHERE window_id = 'all' AND run_date = (SELECT max(run_date) FROM leaderboard)
ORDER BY suite, rank_low IS NULL, pass_at_1 DESC;
