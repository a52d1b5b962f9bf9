import re


def evaluate_by_spacing(expression: str) -> int:
    values = [int(digits) for digits in re.findall(r"[0-9]+", expression)]
    operators = [
        (max(len(before), len(after)), symbol in "+-", symbol)
        for before, symbol, after in re.findall(r"( *)([-+*/])( *)", expression)
    ]
    while operators:
        position = min(range(len(operators)), key=lambda i: operators[i][:2])
        symbol = operators.pop(position)[2]
        left, right = values[position], values.pop(position + 1)
        if symbol == "+":
            values[position] = left + right
        elif symbol == "-":
            values[position] = left - right
        elif symbol == "*":
            values[position] = left * right
        else:
            values[position] = left // right if right else 0
    return values[0]
