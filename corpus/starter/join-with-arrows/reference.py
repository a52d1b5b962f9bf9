def join_with_arrows(stops: list[str]) -> str:
    return " -> ".join(stops)
