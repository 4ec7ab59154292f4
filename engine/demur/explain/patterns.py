"""How each kind of decision is filled.

A class is a plain colour. An intersection is the mix of its classes' colours, with dots. A union is pale, and striped
in the colours of its parts. So the kinds differ in texture too, for readers who cannot tell the colours apart.
"""

from demur.explain.regions import Kind

_COLOURS = {
    (0,): "#4a86d4",
    (1,): "#f2c14a",
    (2,): "#e2655c",
    (0, 1): "#35996b",
    (0, 2): "#8556b0",
    (1, 2): "#e5832b",
    (0, 1, 2): "#39404d",
}


def pattern(kind: Kind, name: str) -> str:
    if not kind.terms:
        ground, mark = ("#e6e9ee", "M2.5 2.5l3 3m0-3l-3 3") if kind.label == "rejected" else ("#faf6ea", "M2 4h4")
        size, turn, body = 8, 0, f'<path d="M0 0h8v8H0z" fill="{ground}"/><path d="{mark}" stroke="#a5adba"/>'
    else:
        size, turn, body = 5 * len(kind.terms), 45, ""
        for place, term in enumerate(kind.terms):
            body += f'<rect x="{5 * place}" width="6" height="{size}" fill="{_COLOURS[term]}"/>'
            for row in range(len(kind.terms) if len(term) > 1 else 0):
                body += f'<circle cx="{5 * place + 2.5}" cy="{5 * row + 2.5}" r=".8" fill="#fff" opacity=".75"/>'
        body += f'<rect width="{size}" height="{size}" fill="#fff" opacity=".35"/>' * (len(kind.terms) > 1)
    turned = f'patternUnits="userSpaceOnUse" patternTransform="rotate({turn})"'
    return f'<pattern id="{name}" width="{size}" height="{size}" {turned}>{body}</pattern>'
