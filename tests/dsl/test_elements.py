import random

from demur_dsl.elements import parse_element


def test_a_plain_union_is_what_the_parser_makes_of_it_in_brackets():
    draw, names = random.Random(0), ["A", "b_2", "007", "1e3", "then", "café", "玫瑰", "Θ", "empty"]
    for _ in range(200):
        text = "|".join(draw.choices(names, k=draw.randint(2, 6)))
        assert parse_element(text) == parse_element(f"({text})")
