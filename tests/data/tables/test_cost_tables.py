import pytest

import demur

MASSES = demur.Masses([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]], ["cat", "dog"])


def decide(path, masses=MASSES):
    return demur.decide(f'minimise cost with costs="{path}"', masses)


@pytest.mark.parametrize(
    "content",
    [
        "act,cat,dog\ncat,0,1\ndog,1,0\nreject,0.3,0.3\n",
        ",cat,dog\ncat,0,1\ndog,1,0\nreject,0.3,0.3\n",
        '"cat","dog"\n"cat",0,1\n"dog",1,0\n"reject",0.3,0.3\n',
        "Losses\n\nAct;DOG;Cat\nReject;0,3;0,3\nDog;0;1\nCAT;1;0\n",
        "note,act,cat,dog\nsafe,cat,0,1\nrisky,dog,1,0\nslow,reject,30%,30%\n",
        "fox,cat,dog,choice\n5,0,1,cat\n5,1,0,dog\n5,0.3,0.3,reject\n",
    ],
)
def test_costs_read_the_same_however_they_were_saved(saved, content):
    decisions = decide(saved(content))
    assert decisions.decision.tolist() == ["cat", None, "dog"]
    assert decisions.score[[0, 2]] == pytest.approx([0.1, 0.2])


def test_an_index_is_not_taken_for_numbered_acts(saved):
    masses = demur.Masses([[0.9, 0.1]], ["0", "1"])
    assert decide(saved(",choice,0,1\n0,1,1,0\n1,0,0,1\n"), masses).decision.tolist() == ["0"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("act,cat,dog\n", "t.csv: there is a header but no rows"),
        ("act,cat,dgo\ncat,0,1\n", "t.csv: there is no column `dog` for the losses"),
        ("act,cat,cat,dog\ncat,0,0,1\n", "t.csv:1: columns 2 and 3 are both named `cat`"),
        ("cat,dog\n0,1\n1,0\n", "t.csv: a first column must name the acts"),
        ("act,cat,dog\ncat,0,1\ndog,1\n", "t.csv:3: this row has 2 cells"),
        ("act,cat,dog\ncat,0,1\ndog,,0\n", "t.csv:3: column `cat` is missing; each loss is a finite number"),
        ("act,cat,dog\ncat,0,inf\ndog,1,0\n", "t.csv:2: column `dog` is infinite"),
        ("act,cat,dog\ncat,0,high\ndog,1,0\n", "t.csv:2: column `dog` is not a number"),
        ('act,cat,dog\ncat,0,"1,000"\ndog,1,0\n', "t.csv:2: .* may mark decimals or thousands"),
        ("act,cat,dog\ncat,0,1\n,1,0\n", "t.csv:3: column `act` is empty"),
        ("act,cat,dog\ncat,0,1\nfox,1,0\n", "t.csv:3: `fox` is not a class"),
        ("act,cat,dog\ncat|,0,1\n", r"t.csv:2: `cat\|` is not an element"),
        ("act,cat,dog\n∅,0,1\n", "t.csv:2: the act `∅` is empty"),
        ("act,cat,dog\ncat|dog,0,1\nΘ,1,0\n", "t.csv:3: the act `Θ` is listed twice"),
        ("act,cat,dog\nreject,1,1\ndefer,2,2\n", "t.csv: no act answers"),
    ],
)
def test_a_fault_names_its_line_and_cause(saved, content, message):
    with pytest.raises(demur.InputError, match=f"^{message}"):
        decide(saved(content))


def test_a_missing_file_is_a_fault_of_the_policy(saved):
    with pytest.raises(demur.PolicyError, match=r"there is no file `costs\.csv`"):
        decide("costs.csv")
