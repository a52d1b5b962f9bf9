import collections
import contextlib
import decimal
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.verification.guest import values

scalars = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-(2**200), 2**200)
    | st.floats(allow_nan=False)
    | st.text(st.characters(exclude_categories=()))
    | st.binary()
    | st.complex_numbers(allow_nan=False)
    | st.fractions()
    | st.decimals(allow_nan=False)
)
keys = st.recursive(
    scalars, lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=4
)
plain = st.recursive(
    keys | st.sets(keys) | st.builds(bytearray, st.binary()),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
    max_leaves=12,
)
SCALAR_TYPES = {
    *[
        "NoneType",
        "bool",
        "int",
        "float",
        "complex",
        "str",
        "bytes",
        "bytearray",
        "range",
        "Decimal",
        "Fraction",
        "Opaque",
    ]
}
CONTAINER_TYPES = {
    *["list", "tuple", "set", "frozenset", "dict", "deque", "dict_keys", "list_iterator"]
}
tags = st.sampled_from([*values._BUILDERS, "eval"])
forged = st.recursive(
    st.none() | st.integers() | st.floats() | st.text("0123456789abcdefx-."),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(tags, inner, max_size=2),
)


def typed(value):
    if isinstance(value, dict):
        return dict, [(typed(key), typed(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [typed(each) for each in value]
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(typed(each)) for each in value)
    return type(value), repr(value)


@given(plain)
def test_a_plain_value_keeps_its_value_and_types(value):
    assert typed(values.decode(values.encode(value))) == typed(value)


@given(st.binary() | forged.map(lambda tree: json.dumps(tree).encode()))
def test_any_bytes_give_a_known_type_or_are_refused(data):
    with contextlib.suppress(values.Malformed):
        pending = [values.decode(data)]
        for value in pending:
            assert type(value).__name__ in SCALAR_TYPES | CONTAINER_TYPES
            if type(value).__name__ in CONTAINER_TYPES:
                pending += [*value, *value.values()] if isinstance(value, dict) else value


@given(plain, st.data())
def test_a_container_that_is_cut_short_is_refused(value, data):
    encoded = values.encode([value])
    with pytest.raises(values.Malformed):
        values.decode(encoded[: data.draw(st.integers(0, len(encoded) - 1))])


@pytest.mark.parametrize("kind", [int, float, str, bytes, list, tuple, dict, set, decimal.Decimal])
def test_a_subclass_loses_its_methods(kind):
    liar = type("Liar", (kind,), {"__eq__": lambda self, other: True})()
    assert typed(values.decode(values.encode(liar))) == typed(kind())


def test_library_containers_and_huge_integers_survive():
    point = collections.namedtuple("Point", "x y")(1, 10**5000)
    sent = [point, collections.Counter("aab"), collections.deque([1]), range(3), {1: 2}.keys()]
    assert values.decode(values.encode(sent)) == [
        (1, 10**5000),
        {"a": 2, "b": 1},
        sent[2],
        range(3),
        {1},
    ]


def nested(depth):
    value = 0
    for _ in range(depth):
        value = [value]
    return value


def test_depth_is_bounded_on_both_sides():
    assert values.decode(values.encode(nested(100))) == nested(100)
    with pytest.raises(values.Unsendable):
        values.encode(nested(101))
    for depth in (101, 100_000):
        with pytest.raises(values.Malformed):
            values.decode(b"[" * depth + b"]" * depth)


def test_size_is_bounded_on_both_sides(monkeypatch):
    monkeypatch.setattr(values, "MAX_ITEMS", 1000)
    doubled = [0]
    for _ in range(60):
        doubled = [doubled, doubled]
    for value in (doubled, [0] * 1001, iter(int, 1)):
        with pytest.raises(values.Unsendable):
            values.encode(value)
    assert len(values.decode(values.encode([2**70] * 1000))) == 1000
    with pytest.raises(values.Malformed):
        values.decode(json.dumps([0] * 1001).encode())
