import pytest

from demur.data.tables import read_table
from demur_dsl.errors import InputError

HEADER = "@relation r\n@attribute x real\n@attribute y {b, a}\n@data\n"
AWKWARD = r"""% It's a comment
@RELATION 'odd one'

@Attribute 'wave length'	NUMERIC % in nm
@ATTRIBUTE "kind"{ sand, 'Sand', unused, 'a, b', "it's", '5\' %'}
@DATA
% Here's another
1.5 , 'a, b'
?,Sand % and one more

2,"it's"
3, ?
4,'5\' %'
5,sand
"""


def test_comments_quotes_spaces_and_missing_values(saved):
    table = read_table(saved(AWKWARD, "t.ARFF"))
    codes, labels = table.labels("kind")
    values, faults = table.numbers(["wave length"])
    assert labels == ("sand", "Sand", "a, b", "it's", "5' %")
    assert codes.tolist() == [2, 1, 3, -1, 4, 0]
    assert values[:, 0].tolist() == [1.5, 0, 2, 3, 4, 5]
    assert faults.codes.tolist() == [0, 1, 0, 0, 0, 0]
    assert table.place(2) == "t.ARFF:11"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,a\n2\n", ":6: this row has 1 cell"),
        (HEADER + "1,'a\n2,b\n", ":5: a quote opens"),
        (HEADER + "1,a\n2,c\n", ":6: the header does not declare `c`"),
        (HEADER + "\n{0 1, 1 a}\n", ":6: sparse ARFF"),
        (HEADER, ": there is a header but no rows"),
        (HEADER.replace(" y ", " x "), ": columns 1 and 2 are both named `x`"),
        (HEADER.replace(" real", ""), ":2: expected `@attribute NAME TYPE`"),
        ("x,y\n1,a\n", ":1: expected `@attribute"),
        ("", ": there is no `@data` line"),
    ],
)
def test_a_fault_names_its_line_and_cause(saved, content, message):
    with pytest.raises(InputError, match=f"^t.arff{message}"):
        read_table(saved(content, "t.arff")).labels("y")
