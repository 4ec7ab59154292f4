"""Seeded random policies, written as untidily as the language allows, and random damage to text."""

import re

NAMES = ["A", "café", "玫瑰", "then", "with", "each", "007", "+1", '"Ripple 45°"', "thenar", '"a#b"', "'x y'", "BetP"]
DEBRIS = [
    *'()[]{}=,|&+:#"\n\t%/-<;.^*\\\0“∪𝔸',
    "..",
    " then ",
    " with ",
    " each ",
    " when ",
    "1e999",
    "auto",
    "\n  ",
    " 0 ",
]


def policy_file(rng):
    classes = rng.sample(NAMES, 3)

    def cased(word):
        return rng.choice([word, word, word.upper(), word.title()])

    def share():
        return rng.choice(["0.5", "70%", "2/3", ".9", "r", "6e-1"])

    def options(**values):
        pairs = (cased(name) + rng.choice(["=", " = ", " "]) + value for name, value in values.items())
        return f"{cased('with')}~" + rng.choice([",", " ,~"]).join(pairs)

    def element():
        return rng.choice(["{}", "{}|{}", "({}&{}) ∪ {}", "{} ∩ ({}|{})"]).format(*classes)

    def step(depth):
        sweep = rng.choice([share(), share(), "each [0.1,~20%]", f"{cased('each')} 0 .. 1 {cased('step')} 0.5"])
        forms = [
            f"{cased('reject')} {cased('by')}~{cased('betP')} below {share()}",
            f"{cased('argmax')} betp~over {rng.choice(['2^Θ', 'd^theta', 'each [2^Theta, D^Θ]'])} {options(r=sweep)}",
            f"argmax pl over 2^Θ {options(r=share(), specificity='1 ..2', λ=f'{{ {classes[0]} :0.5 }}')}",
            f"trisect by BEL {options(**{rng.choice(['α', 'alpha']): share(), 'β': '0.1'})}",
            f"minimize cost {options(costs='“my costs.csv”', attitude=cased('owa'))}",
            f"answer {element()}",
        ]
        if depth < 2 and rng.random() < 0.2:
            conditions = rng.sample(["boundary", "negative", "imprecise"], rng.randint(1, 2))
            return "~".join(f"{cased('when')} {cased(each)}({chain(depth + 1)} )" for each in conditions)
        return rng.choice(forms)

    def chain(depth):
        return f"~{cased('then')}~".join(step(depth) for _ in range(rng.randint(1, 2)))

    statements = [
        f"{cased('classes')} {',~'.join(classes)}",
        f"param r={rng.choice(['0.4', '45 %'])}",
        *(f"{cased('policy')} {'p' * size}=conformal then {chain(0)}" for size in (1, 4)),
        "policy q = argmax pl over 2^Θ with r=AUTO",
        f"tune q TO Maximize u65~subject to risk{rng.choice(['<=', ' ≤ '])}2%",
        f"expect p {cased('given')}~{{{element()}:1}} {cased('is')} {rng.choice([element(), 'Rejected'])}",
    ]
    rng.shuffle(statements)
    notes = iter(range(10_000))
    gaps = [" "] * 12 + ["   ", "\n  ", "\n\n\t", " # note {}\n ", "\n# note {}\n   "]
    ends = ["\n", "\n", "\n\n\n", "  # note {}\n", "\n  #note {}\n"]
    text = "".join(statement + rng.choice(ends).format(next(notes)) for statement in statements)
    return re.sub("~", lambda _: rng.choice(gaps).format(next(notes)), text)


def damaged(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        place, other = rng.randrange(len(pieces)), rng.choice(pieces)
        pieces[place] = rng.choice(
            ["", other, rng.choice(DEBRIS), pieces[place] + rng.choice(DEBRIS), pieces[place][:-1]]
        )
    return "".join(pieces)
