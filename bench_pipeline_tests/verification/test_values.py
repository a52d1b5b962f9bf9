import collections
import contextlib
import decimal
import json
import types

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_st

from bench_pipeline.verification.guest import value_types, values
from bench_pipeline.verification.guest.handles import is_remote
from bench_pipeline.verification.guest.peer import Peer
from bench_pipeline_tests.support.peers import crossed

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
    | st.dates()
    | st.datetimes()
    | st.times()
    | st.timedeltas()
    | st.uuids()
)
keys = st.recursive(
    scalars, lambda inner: st.tuples(inner, inner) | st.frozensets(inner), max_leaves=4
)


def nestings(leaves):
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner)
            | st.lists(inner).map(tuple)
            | st.lists(inner).map(collections.deque)
            | st.dictionaries(keys, inner)
            | st.dictionaries(keys, inner).map(collections.OrderedDict)
        ),
        max_leaves=12,
    )


plain = nestings(keys | st.sets(keys) | st.builds(bytearray, st.binary()))
TAGS = [*value_types.FIXED, "handle", "class", "member", "record", "frozen", "builtins.eval"]
nodes = st.recursive(
    st.none()
    | st.integers(-2, 3)
    | st.sampled_from(["0x1f", "<i8", "|O", "eval", "call eq", "int"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(TAGS), st.lists(inner, max_size=3), max_size=1)
    ),
)
rows = st.tuples(st.sampled_from([*value_types.CHANGING]), *[st.lists(nodes, max_size=2)] * 2)
forged = st.tuples(nodes, st.lists(rows, max_size=2), st.just([])).map(json.dumps).map(str.encode)


def typed(value):
    """With the order of sets too."""
    if isinstance(value, dict):
        return type(value), [(typed(key), typed(each)) for key, each in value.items()]
    if isinstance(value, list | tuple | set | frozenset | collections.deque):
        return type(value).__name__, [typed(each) for each in value]
    return type(value), repr(value)


@given(plain)
def test_a_plain_value_keeps_its_value_types_and_order(value):
    assert typed(crossed(value)) == typed(value)


@given(st.lists(st.integers(0, 200)), st.lists(st.integers(0, 200)))
def test_a_set_keeps_its_order_however_it_grew(added, removed):
    value = set(added)
    value.difference_update(removed)
    assert [*crossed(value)] == [*value] and crossed(value) == value


@given(numpy_st.arrays(numpy_st.scalar_dtypes(), numpy_st.array_shapes(min_dims=0, min_side=0)))
def test_an_array_and_its_items_keep_their_type_shape_and_bytes(array):
    found = crossed(array)
    assert (found.dtype, found.shape, found.tobytes()) == (
        array.dtype,
        array.shape,
        array.tobytes(),
    )
    assert [typed(crossed(item)) for item in array.flat] == [*map(typed, array.flat)]


@given(nestings(st.builds(object) | st.functions() | st.just([]).map(iter) | st.integers()))
def test_anything_else_is_a_handle_that_comes_back_as_itself(value):
    here, there = Peer(), Peer()
    assert crossed(crossed(value, here, there), there, here) == value


def test_shared_and_cyclic_references_are_kept():
    row, loop = [0], {}
    loop["self"] = (loop, row)
    first, second, third, other = crossed([row, row, loop, [0]])
    assert first is second is third["self"][1] is not other and third["self"][0] is third


@given(st.binary() | forged)
def test_any_bytes_give_a_known_type_or_are_refused(data):
    known = {*value_types.FIXED, *value_types.CHANGING}
    with contextlib.suppress(values.Malformed):
        pending = [values.Decoder(Peer()).decoded(data)]
        for value in pending[:100]:
            names = {f"{each.__module__}.{each.__name__}" for each in type(value).__mro__}
            is_simple = type(value) in (types.NoneType, bool, float, str) or value is int
            assert is_simple or is_remote(value) or names & known
            pending += value if isinstance(value, list | tuple) else ()


@given(plain, st.data())
def test_a_message_that_is_cut_short_is_refused(value, data):
    encoded = values.Encoder(Peer()).encoded(value)
    with pytest.raises(values.Malformed):
        values.Decoder(Peer()).decoded(encoded[: data.draw(st.integers(0, len(encoded) - 1))])


@pytest.mark.parametrize("kind", [int, float, str, bytes, list, tuple, dict, set, decimal.Decimal])
def test_a_subclass_loses_its_methods(kind):
    liar = type("Liar", (kind,), {"__eq__": lambda self, other: True})()
    assert typed(crossed(liar)) == typed(kind())


def test_library_containers_and_huge_integers_survive():
    point = collections.namedtuple("Point", "x y")(1, 10**5000)
    sent = [point, collections.Counter("aab"), collections.deque([1], 2), range(3), {1: 2}.keys()]
    found = crossed([*sent, collections.defaultdict(list), np.array([[1], None], object)])
    assert found[:5] == sent and found[0].x == 1 and found[1].most_common(1) == [("a", 2)]
    assert found[2].maxlen == 2 and found[5]["new"] == [] and found[6].tolist() == [[1], None]


def nested(kind, depth):
    value = 0
    for _ in range(depth):
        value = kind([value])
    return value


def test_only_the_depth_of_tuples_is_bounded():
    assert crossed(nested(tuple, 100)) == nested(tuple, 100) and crossed(nested(list, 50_000))
    with pytest.raises(values.Unsendable):
        crossed(nested(tuple, 101))
    for depth in (101, 100_000):
        deep = b'{"builtins.tuple":[' * depth + b"]}" * depth
        with pytest.raises(values.Malformed):
            values.Decoder(Peer()).decoded(b"[%b,[],[]]" % deep)


def test_size_is_bounded_on_both_sides(monkeypatch):
    monkeypatch.setattr(values, "MAX_ITEMS", 1000)
    doubled = (0,)
    for _ in range(60):
        doubled = (doubled, doubled)
    for value in (doubled, [0] * 1001):
        with pytest.raises(values.Unsendable):
            crossed(value)
    with pytest.raises(values.Malformed):
        values.Decoder(Peer()).decoded(
            json.dumps([{"builtins.tuple": [0] * 1001}, [], []]).encode()
        )
