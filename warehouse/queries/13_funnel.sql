-- Where each entry's problems and answers were lost on the latest night.
SELECT suite, entry, unit, cause, n_lost, n_left
FROM funnel
WHERE run_date = (SELECT max(run_date) FROM funnel)
ORDER BY suite, entry, step;
