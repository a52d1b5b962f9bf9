fn net_balances(
    payers: Vec<String>,
    payees: Vec<String>,
    amounts: Vec<i64>,
) -> std::collections::HashMap<String, i64> {
    let mut balances = std::collections::HashMap::new();
    for ((payer, payee), amount) in payers.into_iter().zip(payees).zip(amounts) {
        *balances.entry(payer).or_insert(0) -= amount;
        *balances.entry(payee).or_insert(0) += amount;
    }
    balances.retain(|_, balance| *balance != 0);
    balances
}
