-- The views that users ask.

CREATE VIEW history AS
SELECT run_date, suite, entry, ranks.rank_low, ranks.rank_high, ranks.pass_at_1, ranks.ci_low,
       ranks.ci_high, ranks.n_problems, ranks.n_samples, ranks.n_passed, ranks.coverage,
       ranks.unranked_reason, ranks.mean_cost_usd, model, config_digest
FROM leaderboard AS ranks LEFT JOIN scoreboard USING (run_date, suite, entry)
WHERE window_id = 'all'
ORDER BY run_date, suite, rank_low IS NULL, ranks.pass_at_1 DESC NULLS LAST, entry;
COMMENT ON VIEW history IS 'Each night''s leaderboard: one row per entry and suite.';

CREATE VIEW latest_leaderboard AS
FROM history
WHERE run_date = (SELECT max(run_date) FROM leaderboard)
ORDER BY suite, rank_low IS NULL, pass_at_1 DESC NULLS LAST, entry;
COMMENT ON VIEW latest_leaderboard IS
    'The latest night''s leaderboard: one row per entry and suite.';

CREATE VIEW answers AS
SELECT run_date, suite, entry, problem_id, sample, statement, prompt, reply, code, outcome, passed,
       detail, log, flags, finish_reason
FROM _answer_spans JOIN _span_nights USING (first_night, until);
COMMENT ON VIEW answers IS
    'A graded answer of a published night, with its statement, prompt, reply, code and error. '
    'A reused answer appears on each night.';
COMMENT ON COLUMN answers.statement IS
    'The problem''s statement, or the source code that an answer continues.';
COMMENT ON COLUMN answers.prompt IS
    'The first message that was sent; null if the answer was recorded, or stored in format 1.';
COMMENT ON COLUMN answers.reply IS 'The model''s whole reply.';
COMMENT ON COLUMN answers.code IS
    'The code that was extracted from the reply and graded. Line numbers in detail refer to it. '
    'Null if the reply had none, or was stored in format 1.';

CREATE VIEW spend AS
SELECT run_date, entry, sum(cost_usd) AS cost_usd, count(*) AS n_calls,
       count(*) - count(cost_usd) AS n_unpriced,
       CASE WHEN count(coalesce(cost_usd, reserved_usd)) = count(*)
            THEN sum(coalesce(cost_usd, reserved_usd)) END AS at_most_usd,
       sum(input_tokens)::BIGINT AS input_tokens, sum(output_tokens)::BIGINT AS output_tokens
FROM ledger
GROUP BY run_date, entry
ORDER BY run_date, entry;
COMMENT ON VIEW spend IS
    'What was paid for an entry''s calls on a night. Sum costs here: other tables count a reused '
    'answer again on every night.';
COMMENT ON COLUMN spend.cost_usd IS 'The total of the calls whose cost is known; null if none is.';
COMMENT ON COLUMN spend.n_calls IS 'Calls made, including retries, repair turns and failures.';
COMMENT ON COLUMN spend.n_unpriced IS 'Calls whose cost is unknown, which cost_usd leaves out.';
COMMENT ON COLUMN spend.at_most_usd IS
    'cost_usd plus the most that the unpriced calls could have cost; null if that is unknown.';
COMMENT ON COLUMN spend.input_tokens IS 'Input tokens of the calls that reported them.';
COMMENT ON COLUMN spend.output_tokens IS 'Output tokens of the calls that reported them.';
