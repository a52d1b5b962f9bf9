-- The table macros that users call.

CREATE MACRO _interval_methods() AS TABLE
SELECT run_date, suite, interval_method FROM windows WHERE window_id = 'all';

CREATE MACRO _graded_on(night) AS TABLE
FROM scores
WHERE n_samples > 0 AND run_date = coalesce(night::DATE, (SELECT max(run_date) FROM leaderboard));

CREATE MACRO rolling(nights, since := NULL) AS TABLE
WITH reaches AS (
    SELECT run_date,
           lag(run_date, nights - 1, DATE '-infinity') OVER (ORDER BY run_date) AS first_date
    FROM (SELECT DISTINCT run_date FROM scoreboard)
    WHERE CASE WHEN nights >= 1 THEN true ELSE error('rolling needs 1 night or more') END
), corpora AS (
    -- Hashed twice, or two problems could trade groups and leave the key as it was.
    SELECT run_date, suite, bit_xor(hash(hash(problem_key, draw))) AS corpus_key
    FROM _scored_problems
    GROUP BY ALL
), entry_nights AS (
    SELECT run_date, first_date, suite, entry, corpus_key, interval_method,
           _variant_key(config_digest, answers_digest) AS variant_key,
           CASE WHEN harness <> 'recorded' THEN samples END AS samples
    FROM scoreboard
    JOIN reaches USING (run_date)
    JOIN corpora USING (run_date, suite)
    LEFT JOIN _interval_methods() USING (run_date, suite)
    WHERE run_date >= coalesce(since::DATE, run_date)
), in_reach AS (
    -- As scoring.observations.pooled.
    SELECT run_date, suite, entry, corpus_key, interval_method, _batches.rowid AS batch,
           run_date < until AS is_tonights
    FROM entry_nights JOIN _batches USING (suite, entry, variant_key)
    WHERE first_night <= run_date AND run_date < replaced_on AND first_date < until
      AND least_samples <= coalesce(samples, least_samples)
      AND (is_tonights OR NOT is_discarded)
    WINDOW pool AS (PARTITION BY run_date, suite, entry)
    -- If the server's weights have changed, only tonight's count.
    QUALIFY is_tonights
         OR count(DISTINCT weights_digest) OVER pool <= 1
         OR weights_digest = max(weights_digest) FILTER (is_tonights) OVER pool
), taken AS (
    SELECT run_date, suite, entry, corpus_key, interval_method, list_sort(list(batch)) AS batches
    FROM in_reach
    GROUP BY ALL
), pools AS MATERIALIZED (
    -- Most nights pool just what the night before did. Each pool is worked out once.
    SELECT row_number() OVER () AS part, suite, entry, interval_method, batches,
           list(run_date) AS run_dates, min(run_date) AS run_date
    FROM taken
    GROUP BY suite, entry, interval_method, batches, corpus_key
), pooled AS (
    SELECT part, problem_key, sum(n_samples)::BIGINT AS n_samples, sum(n_passed)::BIGINT AS n_passed
    FROM (
        SELECT part, unnest(counts, recursive := true)
        FROM _batches JOIN (SELECT part, unnest(batches) AS batch FROM pools)
            ON batch = _batches.rowid
    )
    GROUP BY ALL
), still_scored AS (
    SELECT part, draw, n_samples, n_passed
    FROM pooled JOIN pools USING (part) JOIN _scored_problems USING (run_date, suite, problem_key)
), by_pool AS MATERIALIZED (
    SELECT run_dates, suite, entry, pass_at_1, n_problems, n_samples,
           _rate_low(successes, trials, interval_method) AS ci_low,
           1 - _rate_low(trials - successes, trials, interval_method) AS ci_high
    FROM _rates('still_scored') JOIN pools USING (part)
)
SELECT run_date, suite, entry, pass_at_1, ci_low, ci_high,
       coalesce(n_problems, 0) AS n_problems, coalesce(n_samples, 0) AS n_samples
FROM entry_nights
LEFT JOIN (SELECT unnest(run_dates) AS run_date, * FROM by_pool) USING (run_date, suite, entry)
ORDER BY run_date, suite, entry;
COMMENT ON MACRO TABLE rolling IS
    'Each entry''s pass@1 over that many nights, with a reused answer counted once. Unlike a '
    'window in bench.toml, it follows later revisions and discards, leaves out answers whose '
    'grading has changed, keeps problems that other entries lack, and never uses the bootstrap.';

CREATE MACRO pass_rates(slice := 'all', night := NULL) AS TABLE
WITH sliced AS (
    SELECT {run_date: run_date, suite: suite, entry: entry, label: label} AS part,
           draw, n_samples, n_passed
    FROM (SELECT *, slice AS label FROM _graded_on(night))
)
SELECT run_date, suite, entry, label AS slice, pass_at_1,
       _rate_low(successes, trials, interval_method) AS ci_low,
       1 - _rate_low(trials - successes, trials, interval_method) AS ci_high,
       n_problems, n_samples
FROM (SELECT part.*, * FROM _rates('sliced'))
LEFT JOIN _interval_methods() USING (run_date, suite)
ORDER BY suite, label, pass_at_1 DESC, entry;
COMMENT ON MACRO TABLE pass_rates IS
    'Each entry''s pass@1 and interval, for each value of an expression over scores, such as '
    'difficulty. It uses Clopper-Pearson where the leaderboard would use the bootstrap.';

CREATE MACRO paired(entry_a, entry_b, slice := 'all', night := NULL) AS TABLE
WITH pairs AS MATERIALIZED (
    SELECT {run_date: run_date, suite: suite, a: a.entry, b: b.entry, label: label} AS part,
           a.draw, a.score AS score_a, b.score AS score_b, [a.n_samples, b.n_samples] AS counts
    FROM (SELECT *, slice AS label FROM _graded_on(night) WHERE entry = entry_a) AS a
    JOIN (FROM _graded_on(night) WHERE entry = entry_b) AS b USING (run_date, suite, problem_id)
), means AS (
    SELECT part, count(*) AS n_problems, avg(score_a) AS pass_at_1_a, avg(score_b) AS pass_at_1_b,
           avg(score_a - score_b) AS delta,
           -- As stats.paired.steps_of: the flips count differences in whole steps.
           list_reduce(list_distinct(flatten(list(counts))),
                       lambda most, n: least(lcm(most, n), 200), 1) AS steps
    FROM pairs
    GROUP BY part
), by_draw AS (
    SELECT part, count(*) AS size, sum(score_a - score_b) AS total,
           sum(round_even((score_a - score_b) * steps, 0))::BIGINT AS whole
    FROM pairs JOIN means USING (part)
    GROUP BY part, draw
), signs AS (
    SELECT part, list(abs(whole)) FILTER (whole <> 0) AS sizes,
           least(sum(greatest(whole, 0)), sum(greatest(-whole, 0)))::BIGINT AS smaller_side
    FROM by_draw
    GROUP BY part
), tested AS (
    SELECT *, sqrt(variance / (n_draws + 2)) AS error, _t_critical(df) * error AS half,
           _sign_flip_p(sizes, smaller_side) AS flipped_p
    FROM means JOIN signs USING (part) JOIN _padded('by_draw', -1) USING (part)
)
SELECT part.run_date, part.suite, part.a AS entry_a, part.b AS entry_b, part.label AS slice,
       n_problems, pass_at_1_a, pass_at_1_b, delta,
       greatest(-1, least(delta, mean - half)) AS ci_low,
       least(1, greatest(delta, mean + half)) AS ci_high,
       -- With repeats or groups, equally good entries can differ asymmetrically, which flips miss.
       CASE WHEN steps = 1 AND n_draws = n_problems THEN flipped_p
            ELSE least(1, greatest(flipped_p, _t_p(mean / error, df))) END AS p_value
FROM tested
ORDER BY part.suite, part.label;
COMMENT ON MACRO TABLE paired IS
    'The leaderboard''s paired test of two entries, on the problems that both answered, for each '
    'value of an expression over scores. Its p_value is not corrected for other pairs or slices.';
