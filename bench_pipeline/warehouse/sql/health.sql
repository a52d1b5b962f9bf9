-- A suite's health on the latest night. These views call no macro, so that they also work in a file
-- that is only attached.

-- A router's answers are other entries', so it would count them twice.
CREATE VIEW _health_entries AS
SELECT run_date, suite, entry, samples, scoreboard.cost_usd
FROM leaderboard JOIN scoreboard USING (run_date, suite, entry)
WHERE run_date = (SELECT max(run_date) FROM leaderboard)
  AND window_id = 'all' AND rank_low IS NOT NULL AND harness <> 'router';
COMMENT ON VIEW _health_entries IS 'Internal. A ranked entry of the latest night.';

CREATE VIEW _health_scores AS
SELECT suite, entry, problem_id, draw, score, n_passed, n_samples,
       -- How much the score would vary if the entry answered again; unbiased.
       score * (1 - score) / nullif(n_samples - 1, 0) AS noise
FROM scores SEMI JOIN _health_entries USING (suite, entry)
WHERE run_date = (SELECT max(run_date) FROM leaderboard) AND n_samples > 0;
COMMENT ON VIEW _health_scores IS 'Internal. Such an entry on a problem.';

CREATE VIEW _health_pairs AS
WITH scored AS MATERIALIZED (FROM _health_scores)
SELECT pair.suite, entry_a, entry_b, p_adjusted < 0.05 AS is_ordered, a.problem_id, a.draw,
       a.score AS score_a, b.score AS score_b, a.noise + b.noise AS noise
FROM comparisons AS pair
JOIN scored AS a ON a.suite = pair.suite AND a.entry = entry_a
JOIN scored AS b ON b.suite = pair.suite AND b.entry = entry_b AND b.problem_id = a.problem_id
WHERE run_date = (SELECT max(run_date) FROM leaderboard) AND window_id = 'all';
COMMENT ON VIEW _health_pairs IS 'Internal. Two such entries on a problem, the higher first.';

CREATE VIEW problem_health AS
WITH solved AS (
    SELECT suite, problem_id, count(*) AS n_entries, sum(n_samples)::BIGINT AS n_samples,
           sum(n_passed)::BIGINT AS n_passed, avg(score) AS mean_score
    FROM _health_scores
    GROUP BY ALL
), sides AS (
    SELECT suite, problem_id, avg(score_a) AS strong_score, avg(score_b) AS weak_score
    FROM _health_pairs
    WHERE is_ordered
    GROUP BY ALL
)
SELECT run_date, suite, problem_id,
       CASE WHEN n_entries IS NULL THEN NULL
            WHEN n_passed = n_samples THEN 'always_solved'
            WHEN n_passed = 0 THEN 'never_solved'
            WHEN round(weak_score - strong_score, 9) >= 0.25 THEN 'inverted'
            ELSE 'mixed' END AS status,
       coalesce(n_entries, 0) AS n_entries, coalesce(n_samples, 0) AS n_samples, n_passed,
       mean_score, strong_score, weak_score, split, difficulty
FROM problems
SEMI JOIN (FROM _scored_problems WHERE run_date = (SELECT max(run_date) FROM leaderboard))
    USING (suite, problem_id)
LEFT JOIN solved USING (suite, problem_id)
LEFT JOIN sides USING (suite, problem_id)
WHERE run_date = (SELECT max(run_date) FROM leaderboard)
ORDER BY suite, problem_id;
COMMENT ON VIEW problem_health IS
    'A scored problem on the latest night, and whether it tells the ranked entries apart.';
COMMENT ON COLUMN problem_health.status IS
    'always_solved, never_solved, inverted (weak_score is 0.25 or more above strong_score) or '
    'mixed; null if no ranked entry answered it.';
COMMENT ON COLUMN problem_health.n_entries IS 'Ranked entries that answered it, except routers.';
COMMENT ON COLUMN problem_health.n_samples IS 'Their graded answers.';
COMMENT ON COLUMN problem_health.n_passed IS 'Those that passed; null if none was graded.';
COMMENT ON COLUMN problem_health.mean_score IS 'The mean of their scores on it.';
COMMENT ON COLUMN problem_health.strong_score IS
    'Over the pairs of entries that the board can order, the mean score of the better one on it; '
    'null if it can order none.';
COMMENT ON COLUMN problem_health.weak_score IS 'The same for the worse entry of each pair.';

CREATE VIEW suite_health AS
WITH statuses AS (
    SELECT run_date, suite, count(*) AS n_problems,
           count(*) FILTER (status = 'always_solved') AS n_always_solved,
           count(*) FILTER (status = 'never_solved') AS n_never_solved,
           count(*) FILTER (status = 'inverted') AS n_inverted,
           count(status) > 0 AS is_answered, count(strong_score) > 0 AS has_order
    FROM problem_health
    GROUP BY ALL
), entries AS (
    SELECT suite, count(*) AS n_entries, count(*) FILTER (samples > 1) AS n_resampled,
           CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END AS answers_usd
    FROM _health_entries
    GROUP BY suite
), by_draw AS (
    SELECT suite, entry_a, entry_b, count(*) AS size, sum(score_a - score_b) AS total,
           sum(noise) AS noise, count(noise) AS n_known
    FROM _health_pairs
    WHERE (suite, entry_a) IN (SELECT (suite, entry) FROM _health_entries WHERE samples > 1)
      AND (suite, entry_b) IN (SELECT (suite, entry) FROM _health_entries WHERE samples > 1)
    GROUP BY suite, entry_a, entry_b, draw
), by_pair AS (
    -- These variances are of the sum of the differences. The observed one is cluster-robust.
    SELECT suite, sum(total) / sum(size) AS delta,
           sum(noise) * sum(size) / nullif(sum(n_known), 0) AS of_sampling,
           (sum(total * total) - 2 * delta * sum(total * size) + delta ^ 2 * sum(size * size))
               * count(*) / nullif(count(*) - 1, 0) AS observed,
           -- The board's test adds two extreme draws, which only more problems can dilute.
           2 * avg(size) ^ 2 AS pads
    FROM by_draw
    GROUP BY suite, entry_a, entry_b
), doubled AS (
    -- With g times the problems, the variance of the gap goes as (g * whole + pads) / g ^ 2.
    SELECT suite, of_sampling, greatest(observed, of_sampling) AS whole,
           whole - of_sampling / 2 + pads AS with_twice_the_samples,
           (whole + sqrt(whole ^ 2 + 4 * with_twice_the_samples * pads))
               / (2 * with_twice_the_samples) AS equal_growth
    FROM by_pair
    WHERE of_sampling + observed > 1e-9
), shares AS (
    SELECT suite, median(of_sampling / whole) AS sampling_share,
           round(median(equal_growth) - 1, 9) AS more_problems
    FROM doubled
    GROUP BY suite
)
SELECT run_date, suite, n_problems, coalesce(n_entries, 0) AS n_entries,
       CASE WHEN is_answered THEN n_always_solved END AS n_always_solved,
       CASE WHEN is_answered THEN n_never_solved END AS n_never_solved,
       CASE WHEN has_order THEN n_inverted END AS n_inverted,
       detectable_gap, coalesce(n_resampled, 0) AS n_resampled, sampling_share, answers_usd,
       n_problems * more_problems AS samples_worth_problems,
       -- At this price, writing and answering those costs what the samples do.
       1 / nullif(more_problems, 0) - 1 AS break_even_ratio,
       break_even_ratio * answers_usd / n_problems AS break_even_usd
FROM statuses
LEFT JOIN entries USING (suite)
LEFT JOIN shares USING (suite)
LEFT JOIN (SELECT run_date, suite, detectable_gap FROM windows WHERE window_id = 'all')
    USING (run_date, suite)
ORDER BY suite;
COMMENT ON VIEW suite_health IS
    'A suite on the latest night: its uninformative problems, and how best to add statistical power.';
COMMENT ON COLUMN suite_health.n_problems IS 'Its scored problems.';
COMMENT ON COLUMN suite_health.n_entries IS 'Its ranked entries, except routers.';
COMMENT ON COLUMN suite_health.n_always_solved IS 'Problems that every answer passed.';
COMMENT ON COLUMN suite_health.n_never_solved IS 'Problems that no answer passed.';
COMMENT ON COLUMN suite_health.n_inverted IS
    'Problems on which weak entries beat strong ones; null if the board can order no pair.';
COMMENT ON COLUMN suite_health.detectable_gap IS
    'The gap in pass@1 that the leaderboard detects with 80% power; null if there is none.';
COMMENT ON COLUMN suite_health.n_resampled IS 'Entries with two or more samples a problem.';
COMMENT ON COLUMN suite_health.sampling_share IS
    'The share of a gap''s variance that comes from sampling, for the median pair of those entries; '
    'null if there is no such pair, or none ever differs.';
COMMENT ON COLUMN suite_health.answers_usd IS
    'What the entries'' answers cost, and so what twice the samples would add; null if unknown.';
COMMENT ON COLUMN suite_health.samples_worth_problems IS
    'The new problems that would add as much power as twice the samples.';
COMMENT ON COLUMN suite_health.break_even_ratio IS
    'New problems are the better buy while writing one costs under this many times its answers. '
    'Null if sampling_share is null, or is 0, when they always are.';
COMMENT ON COLUMN suite_health.break_even_usd IS 'That break-even price of a problem, in dollars.';
