import random

import pytest

from foreshock import vectors
from foreshock.vectors import Doubles, Ints, Longs

TYPES = pytest.mark.parametrize("vector_type", [Ints, Longs, Doubles])


@TYPES
def test_a_vector_follows_a_list(vector_type):
    rng, vector, model = random.Random(1), vector_type(3), [0, 0, 0]
    for _ in range(500):
        step = rng.randrange(8)
        if step == 0:
            size = rng.randrange(40)
            vector.resize(size)
            model = (model + [0] * size)[:size]
        elif step == 1:
            count = rng.randint(0, len(model))
            target, source = (rng.randint(0, len(model) - count) for _ in range(2))
            vector.move(target, source, count)
            model[target : target + count] = model[source : source + count]
        elif step == 2:
            vector.shrink()
        else:
            model.append(rng.randrange(-99, 99))
            vector.append(model[-1])
        assert vector.tolist() == list(vector) == model
    copy = vector_type()
    copy.load(vector.to_bytes())
    assert copy.tolist() == model


@TYPES
def test_a_vector_refuses_what_is_out_of_range(vector_type):
    vector = vector_type(2)
    with pytest.raises(IndexError):
        vector.move(1, 0, 2)
    with pytest.raises(ValueError, match="whole number"):
        vector.load(b"abc")


def test_search_finds_the_first_place_with_a_value_or_more():
    vector = Longs()
    vector.extend([1, 3, 3, 1 << 40])
    assert [vector.search(value, 0, 4) for value in (0, 3, 4, 1 << 41)] == [0, 1, 3, 4]


def test_freed_vectors_leave_the_account(compiled):
    before = vectors.allocated()
    vector = Longs(1000)
    assert vectors.allocated() - before == (8000 if compiled else 0)
    del vector
    assert vectors.allocated() == before
