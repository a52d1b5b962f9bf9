-- pass@1 by tier on the latest night. Every problem weighs the same.
WITH scores AS (
    SELECT run_date, suite, entry, problem_id, avg(passed::INTEGER) AS score
    FROM verdicts SEMI JOIN scoreboard USING (run_date, suite, entry)
    WHERE run_date = (SELECT max(run_date) FROM verdicts)
    GROUP BY ALL
)
SELECT suite, entry, difficulty, count(score) AS n_problems, avg(score) AS pass_at_1
FROM scores JOIN problems USING (run_date, suite, problem_id)
GROUP BY ALL
ORDER BY suite, entry, pass_at_1 DESC;
