fn evaluate_by_spacing(expression: String) -> i64 {
    // Split at the operator that is applied last; max_by_key keeps the rightmost of a tie.
    let last = expression
        .match_indices(['+', '-', '*', '/'])
        .max_by_key(|&(at, symbol)| {
            let before = expression[..at].chars().rev().take_while(|&c| c == ' ');
            let after = expression[at + 1..].chars().take_while(|&c| c == ' ');
            (before.count().max(after.count()), "+-".contains(symbol))
        });
    let Some((at, symbol)) = last else {
        return expression.parse().unwrap();
    };
    let left = evaluate_by_spacing(expression[..at].trim().to_string());
    let right = evaluate_by_spacing(expression[at + 1..].trim().to_string());
    match symbol {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ if right == 0 => 0,
        _ => (left * right.signum()).div_euclid(right.abs()),
    }
}
