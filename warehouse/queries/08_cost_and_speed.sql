-- What each entry costs and how long it takes. Null means unknown.
SELECT suite, entry, pass_at_1, cost_usd, cost_per_solved_usd,
       output_tokens / n_samples AS output_tokens_per_answer, latency_p50_s, latency_p99_s
FROM scoreboard
WHERE run_date = (SELECT max(run_date) FROM scoreboard)
ORDER BY suite, pass_at_1 DESC;
