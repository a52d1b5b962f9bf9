-- Problems that no entry solved on the latest night: hard, or wrongly stated.
SELECT suite, problem_id, count(passed) AS attempts, mode(outcome) AS usual_outcome
FROM verdicts SEMI JOIN scoreboard USING (run_date, suite, entry)
WHERE run_date = (SELECT max(run_date) FROM verdicts)
GROUP BY ALL
HAVING NOT bool_or(passed)
ORDER BY suite, problem_id;
