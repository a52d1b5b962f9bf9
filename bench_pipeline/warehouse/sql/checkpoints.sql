-- The curves of sweeps, as board/curves.py draws them.

CREATE VIEW checkpoints AS
WITH members AS (
    SELECT run_date, suite, entry, sweep, swept, checkpoint_label AS label, position, model,
           max(base_entry) OVER curve AS base_entry,
           CASE WHEN bool_and(regexp_full_match(label, '-?\d+(\.\d+)?(e-?\d\d?)?')) OVER curve
                THEN TRY_CAST(label AS DOUBLE) END AS value
    FROM scoreboard
    WHERE sweep IS NOT NULL
    WINDOW curve AS (PARTITION BY run_date, suite, sweep)
), sides AS (
    SELECT run_date, suite, window_id, entry_a AS entry, entry_b AS base_entry, delta, p_adjusted
    FROM comparisons
    UNION ALL
    SELECT run_date, suite, window_id, entry_b, entry_a, 0 - delta, p_adjusted FROM comparisons
), bases AS (
    SELECT run_date, suite, window_id, entry AS base_entry, pass_at_1 AS base_pass_at_1
    FROM leaderboard
)
SELECT run_date, suite, window_id, sweep, swept, label, value, position, entry, model, n_problems,
       pass_at_1, ci_low, ci_high, unranked_reason, base_entry, base_pass_at_1, delta, p_adjusted,
       CASE WHEN p_adjusted >= 0.05 THEN 'unresolved'
            WHEN delta > 0 THEN 'better' WHEN delta <= 0 THEN 'worse' END AS verdict
FROM members
JOIN leaderboard USING (run_date, suite, entry)
LEFT JOIN bases USING (run_date, suite, window_id, base_entry)
LEFT JOIN sides USING (run_date, suite, window_id, entry, base_entry)
ORDER BY run_date, suite, window_id, sweep, value, position;
COMMENT ON VIEW checkpoints IS
    'One row per night, window and checkpoint of a sweep, compared with its base.';
COMMENT ON COLUMN checkpoints.value IS 'label as a number, if all of the sweep''s labels are.';
COMMENT ON COLUMN checkpoints.base_pass_at_1 IS 'The base''s pass@1 in the same window.';
COMMENT ON COLUMN checkpoints.delta IS
    'pass_at_1 minus the base''s; null unless both are ranked. The largest is biased upwards.';
COMMENT ON COLUMN checkpoints.p_adjusted IS
    'The p-value of delta, after Holm''s correction over all of the window''s pairs.';
COMMENT ON COLUMN checkpoints.verdict IS
    'better, worse or unresolved. It stays valid if you pick the best checkpoint.';
COMMENT ON COLUMN checkpoints.label IS 'The swept value, which ends the checkpoint''s id.';
