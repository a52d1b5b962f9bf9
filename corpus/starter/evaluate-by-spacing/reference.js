function evaluate_by_spacing(expression) {
  // Split at the operator that is applied last.
  let last = null;
  for (const found of expression.matchAll(/( *)([^\d ])( *)/g)) {
    const looseness = Math.max(found[1].length, found[3].length);
    const rank = 2 * looseness + ("+-".includes(found[2]) ? 1 : 0);
    if (last === null || rank >= last.rank) last = { rank, found };
  }
  if (last === null) return Number(expression);
  const { found } = last;
  const left = evaluate_by_spacing(expression.slice(0, found.index));
  const right = evaluate_by_spacing(expression.slice(found.index + found[0].length));
  if (found[2] === "+") return left + right;
  if (found[2] === "-") return left - right;
  // Adding 0 turns a negative zero into 0.
  if (found[2] === "*") return left * right + 0;
  return right === 0 ? 0 : Math.floor(left / right) + 0;
}
