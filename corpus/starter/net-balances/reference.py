def net_balances(payers: list[str], payees: list[str], amounts: list[int]) -> dict[str, int]:
    balances: dict[str, int] = {}
    for payer, payee, amount in zip(payers, payees, amounts, strict=True):
        balances[payer] = balances.get(payer, 0) - amount
        balances[payee] = balances.get(payee, 0) + amount
    return {person: balance for person, balance in balances.items() if balance != 0}
