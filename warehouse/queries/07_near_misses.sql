-- Wrong answers to problems that the same entry solved in another sample, with their text.
WITH mixed AS (
    FROM verdicts SEMI JOIN scoreboard USING (run_date, suite, entry)
    WHERE run_date = (SELECT max(run_date) FROM verdicts)
    QUALIFY bool_or(passed) OVER (PARTITION BY suite, entry, problem_id)
)
SELECT entry, problem_id, sample, detail, text
FROM mixed JOIN texts USING (text_digest)
WHERE outcome = 'wrong_answer'
ORDER BY entry, problem_id, sample
LIMIT 10;
