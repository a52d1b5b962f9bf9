function net_balances(payers, payees, amounts) {
  const totalFor = (people, person) =>
    amounts.reduce((total, amount, i) => (people[i] === person ? total + amount : total), 0);
  return Object.fromEntries(
    [...new Set([...payers, ...payees])]
      .map((person) => [person, totalFor(payees, person) - totalFor(payers, person)])
      .filter(([, balance]) => balance !== 0),
  );
}
