-- Each window on the latest night: its size, what it left out, and the gap that it can detect.
SELECT suite, window_id, n_problems, n_undated, n_regression, n_unshared, n_ranked, detectable_gap
FROM windows
WHERE run_date = (SELECT max(run_date) FROM windows)
ORDER BY suite, n_problems DESC;
