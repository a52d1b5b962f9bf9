-- What a sceptic asks of each night: was it controlled, isolated and complete, and was any answer flagged?
WITH controlled AS (
    SELECT run_date, suite, count_if(status = 'ok') AS controlled, count_if(NOT is_scored) AS withheld
    FROM controls
    GROUP BY ALL
)
SELECT run_date, suite, controlled, withheld, toolchain_version, bool_and(is_isolated) AS is_isolated,
       min(coverage) AS least_coverage, sum(n_infra_errors) AS infra_errors, sum(n_flagged) AS flagged
FROM scoreboard JOIN controlled USING (run_date, suite)
GROUP BY ALL
ORDER BY run_date, suite;
