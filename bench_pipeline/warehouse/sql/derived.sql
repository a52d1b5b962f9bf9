-- Tables that are worked out from the stored ones, so that no query has to join a year of them.
-- derive_night.sql and add_spans.sql fill them, and summarize.sql adds two more. Here and in
-- views.sql, a column with no comment takes that of the stored column of the same name.

CREATE TABLE _statements (problem_digest VARCHAR, statement VARCHAR);
COMMENT ON TABLE _statements IS 'Internal. What a version of a problem asks for.';

CREATE TABLE _scored_problems (
    run_date DATE,
    suite VARCHAR,
    problem_id VARCHAR,
    problem_digest VARCHAR,
    grading_digest VARCHAR,
    problem_key UHUGEINT,  -- changes with either digest
    draw VARCHAR
);
COMMENT ON TABLE _scored_problems IS 'Internal. A problem that a night scored.';

-- Most answers are reused from night to night. Each is stored here once, with its texts.
CREATE TABLE _answer_spans (
    first_night DATE,
    until DATE,            -- the first night without it; infinity while the latest night has it
    row_key UBIGINT,       -- changes with anything about the answer or its verdict
    answer_key UHUGEINT,   -- the same wherever a pool takes it for the same answer
    variant_key UHUGEINT,
    problem_key UHUGEINT,
    weights_digest VARCHAR,
    stored_under VARCHAR,  -- what `discards` knows it by
    suite VARCHAR,
    entry VARCHAR,
    problem_id VARCHAR,
    sample BIGINT,
    statement VARCHAR,
    prompt VARCHAR,
    reply VARCHAR,
    code VARCHAR,
    outcome VARCHAR,
    passed BOOLEAN,
    detail VARCHAR,
    log VARCHAR,
    flags STRUCT(kind VARCHAR, evidence VARCHAR)[],
    finish_reason VARCHAR
);
COMMENT ON TABLE _answer_spans IS 'Internal. A graded answer, for as long as it stayed the same.';

CREATE TABLE scores (
    run_date DATE,
    suite VARCHAR,
    entry VARCHAR,
    problem_id VARCHAR,
    score DOUBLE,
    n_passed BIGINT,
    n_samples BIGINT,
    title VARCHAR,
    language VARCHAR,
    difficulty VARCHAR,
    tags VARCHAR[],
    split VARCHAR,
    added_at DATE,
    repository VARCHAR,
    is_regression BOOLEAN,
    draw VARCHAR
);
COMMENT ON TABLE scores IS
    'One row per night, entry and problem, with the problem''s labels. The mean score is pass@1.';
COMMENT ON COLUMN scores.score IS 'n_passed over n_samples; null if no answer was graded.';
COMMENT ON COLUMN scores.n_passed IS 'Graded answers that passed.';
COMMENT ON COLUMN scores.draw IS
    'The independent unit in intervals and tests: the problem''s group, or else the problem.';

CREATE TABLE flips (
    run_date DATE,
    suite VARCHAR,
    entry VARCHAR,
    problem_id VARCHAR,
    score_before DOUBLE,
    score_after DOUBLE,
    date_before DATE,
    is_same_config BOOLEAN,
    is_same_problem BOOLEAN
);
COMMENT ON TABLE flips IS
    'A problem on which an entry''s score differs from its previous night''s.';
COMMENT ON COLUMN flips.score_before IS 'The fraction of its answers that passed on date_before.';
COMMENT ON COLUMN flips.score_after IS 'The fraction of its answers that passed on run_date.';
COMMENT ON COLUMN flips.date_before IS
    'The last night before this one on which the entry had a score on the suite.';
COMMENT ON COLUMN flips.is_same_config IS 'False if the entry''s model or settings changed too.';
COMMENT ON COLUMN flips.is_same_problem IS 'False if the problem or its grading changed too.';

-- Answers are pooled only if they come from the same settings and, if recorded, the same file.
CREATE MACRO _variant_key(config_digest, answers_digest) AS
    md5_number(concat(config_digest, answers_digest));
