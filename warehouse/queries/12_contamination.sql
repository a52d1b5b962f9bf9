-- Each entry before and after its training cutoff on the latest night, the most suspect first.
SELECT suite, entry, slice, status, reason, pass_at_1_before, pass_at_1_after, excess_drop, p_adjusted
FROM contamination
WHERE run_date = (SELECT max(run_date) FROM contamination)
ORDER BY suite, p_adjusted NULLS LAST, entry;
