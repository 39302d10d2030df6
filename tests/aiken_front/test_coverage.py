"""Exhaustiveness and redundancy, against an enumeration of every value."""

import itertools
import random

SUBJECT = "(Option<Bool>, List<Bool>, Int)"
BOOLS = [False, True]
LISTS = [items for length in range(4) for items in itertools.product(BOOLS, repeat=length)]
VALUES = set(itertools.product([None, *BOOLS], LISTS, range(3)))


def pick_bool(generator):
    """Each of these gives a pattern, and the test that a value passes if it matches."""
    wanted = generator.choice([*BOOLS, None])
    return "_" if wanted is None else str(wanted), lambda value: wanted in (None, value)


def pick_option(generator):
    text, matches = pick_bool(generator)
    some = (f"Some({text})", lambda value: value is not None and matches(value))
    return generator.choice([some, ("None", lambda value: value is None), ("_", lambda _: True)])


def pick_list(generator):
    items = [pick_bool(generator) for _ in range(generator.randrange(3))]
    is_open = generator.random() < 0.6

    def matches(value):
        fits = len(value) >= len(items) if is_open else len(value) == len(items)
        return fits and all(test(each) for (_, test), each in zip(items, value, strict=False))

    texts = [text for text, _ in items] + [".."] * is_open
    return "_" if texts == [".."] else f"[{', '.join(texts)}]", matches


def pick_integer(generator):
    wanted = generator.choice([0, 1, None, None, None])
    return "_" if wanted is None else str(wanted), lambda value: wanted in (None, value)


def test_verdicts_agree_with_enumeration(check):
    generator = random.Random(1)
    lines, expected = [], []
    for number in range(400):
        lines.append(f"pub fn f{number}(x: {SUBJECT}) {{ when x is {{")
        start, unmatched, problem = len(lines), set(VALUES), None
        for _ in range(generator.randrange(1, 7)):
            parts = [pick(generator) for pick in (pick_option, pick_list, pick_integer)]
            lines.append(f"({', '.join(text for text, _ in parts)}) -> 0")
            taken = {
                value
                for value in unmatched
                if all(test(each) for (_, test), each in zip(parts, value, strict=True))
            }
            if not taken and not problem:
                problem = (len(lines), True)
            unmatched -= taken
        lines.append("}}")
        if problem or unmatched:
            expected.append(problem or (start, False))
    errors = check("\n".join(lines), status=1).errors
    assert [(line, "never reached" in message) for line, _, message in errors] == expected
    assert 50 < sum(is_redundant for _, is_redundant in expected) < len(expected) < 400
