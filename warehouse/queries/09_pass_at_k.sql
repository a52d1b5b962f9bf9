-- What more tries are worth, for entries with enough samples.
SELECT suite, entry, k, pass_at_k, ci_low, ci_high
FROM pass_at_k
WHERE run_date = (SELECT max(run_date) FROM pass_at_k) AND pass_at_k IS NOT NULL
ORDER BY suite, entry, k;
