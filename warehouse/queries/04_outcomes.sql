-- How each entry's answers ended on the latest night.
SELECT suite, entry, outcome, count(*) AS answers,
       count(*) / sum(count(*)) OVER (PARTITION BY suite, entry) AS share
FROM verdicts SEMI JOIN scoreboard USING (run_date, suite, entry)
WHERE run_date = (SELECT max(run_date) FROM verdicts)
GROUP BY suite, entry, outcome
ORDER BY suite, entry, answers DESC;
