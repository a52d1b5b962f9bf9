-- What a newcomer is pointed to, in this order.

CREATE TABLE start_here AS
WITH chosen AS (
    SELECT unnest(names) AS name, generate_subscripts(names, 1) AS place
    FROM (SELECT [
        'latest_leaderboard', 'history', 'leaderboard', 'comparisons', 'scores', 'answers', 'flips',
        'spend', 'findings', 'revisions', 'checkpoints', 'suite_health', 'problem_health',
        'rolling(nights)', 'pass_rates(slice)', 'paired(entry_a, entry_b)',
        'wilson_low(k, n)', 'wilson_high(k, n)'
    ] AS names)
), defined AS (
    SELECT database_name, table_name AS object, 'table' AS kind, comment FROM duckdb_tables()
    UNION ALL SELECT database_name, view_name, 'view', comment FROM duckdb_views()
    UNION ALL SELECT database_name, function_name, replace(function_type, '_', ' '), comment
              FROM duckdb_functions()
)
SELECT name, kind, comment
FROM chosen JOIN defined ON object = split_part(name, '(', 1)
WHERE database_name = current_database()
ORDER BY place;
COMMENT ON TABLE start_here IS 'A table, view or macro that answers the usual questions.';
COMMENT ON COLUMN start_here.name IS 'With its arguments, if it is a macro.';
COMMENT ON COLUMN start_here.kind IS 'table, view, table macro (used after FROM) or macro.';
COMMENT ON COLUMN start_here.comment IS 'What one row holds, or what the macro returns.';
