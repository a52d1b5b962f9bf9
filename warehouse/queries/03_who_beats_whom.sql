-- Which differences on the latest night are real.
SELECT suite, entry_a, entry_b, delta, ci_low, ci_high, p_adjusted, p_adjusted < 0.05 AS is_resolved
FROM comparisons
WHERE window_id = 'all' AND run_date = (SELECT max(run_date) FROM comparisons)
ORDER BY suite, p_adjusted;
