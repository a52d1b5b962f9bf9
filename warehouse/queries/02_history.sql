-- Each entry by night, with the change since its night before.
SELECT suite, entry, run_date, pass_at_1,
       pass_at_1 - lag(pass_at_1) OVER (PARTITION BY suite, entry ORDER BY run_date) AS change
FROM scoreboard
WHERE status = 'complete'
ORDER BY suite, entry, run_date;
