"""Plans and diagnostics as JSON."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from demur_dsl.interchange.schema import plan_schema
from demur_dsl.operators.base import KINDS, operators
from demur_dsl.plan import Plan
from tests.dsl.examples import FILES, STAGES
from tests.dsl.generated import policy_file
from tests.dsl.saying import only, plan_of, said

SPECS = {path.name: path.read_text("utf-8") for path in sorted((Path(__file__).parents[2] / "specs").glob("*.policy"))}
TEXTS = FILES | SPECS | {f"seed {seed}": policy_file(random.Random(seed)) for seed in range(5)}


@pytest.fixture(scope="module")
def validator():
    Draft202012Validator.check_schema(schema := plan_schema())
    return Draft202012Validator(schema)


@pytest.mark.parametrize("name", TEXTS)
def test_a_plan_survives_json_and_fits_the_schema(name, validator, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "specs")
    plan = plan_of(TEXTS[name])
    assert Plan.model_validate_json(plan.model_dump_json()) == plan
    assert plan_of(plan.model_dump_json(indent=2)) == plan
    validator.validate(plan.model_copy(update={"policies": plan.policies[:8]}).model_dump(mode="json"))


def test_the_schema_holds_every_operator(validator):
    named = {
        each["properties"]["op"]["const"]
        for each in validator.schema["$defs"].values()
        if "op" in each.get("properties", ())
    }
    assert named == {name for kind in KINDS for name in operators(kind)}


@pytest.mark.parametrize(
    ("old", "new", "marked", "message", "fits_schema"),
    [
        ('"alpha": 0.95', '"alpha": 95', "95", "`alpha` must be at most 1", False),
        ('"alpha": 0.95', '"alpha": "high"', '"high"', "`alpha` takes a number or `auto`", False),
        ('"alpha": 0.95', '"alhpa": 0.95', "0.95", "there is no field `alhpa`", False),
        ('"op": "folds"', '"op": "fold"', '"fold"', "there is no study operator `fold`", False),
        ('"family": "staged", ', "", None, "`family` is missing here", False),
        ('"unknown": []', '"unknown": 3', "3", "`unknown` takes a list", False),
        ('"unknown": []', '"unknown": [,]', "", "this is not JSON", None),
        ('"alpha": 0.95', '"alpha": 0.2', "0.3", "β (0.3) is above α (0.2)", True),
        ('"using": ["shape"]', '"using": ["shap"]', '"shap"', "no features is called `shap`", True),
        ('"name": "thrifty"', '"name": "staged"', '"staged"', "`staged` is declared twice", True),
        ('"metric": "cost"', '"metric": "price"', '"price"', "not a metric that can be tuned for", True),
        ('"most": null', '"most": 0', None, "at least 1", True),
    ],
)
def test_a_faulty_plan(old, new, marked, message, fits_schema, validator):
    text = json.dumps(plan_of(STAGES).model_dump(mode="json")).replace(old, new, 1)
    diagnostic = only(text)
    assert message in diagnostic.message
    assert marked in {None, diagnostic.span.text}
    assert fits_schema is None or validator.is_valid(json.loads(text)) == fits_schema


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_plan_gets_diagnostics_and_nothing_worse(name):
    rng, text, refused = random.Random(0), plan_of(FILES[name]).model_dump_json(), 0
    for _ in range(150):
        holder, key = rng.choice(list(slots(plan := json.loads(text))))
        holder[key] = rng.choice([None, [], [[]], {}, "", "x", -1, 1e300, 10**30, True, float("nan")])
        if rng.random() < 0.2:
            del holder[key]
        refused += any("error[" in str(each) for each in said(json.dumps(plan)))
    assert refused > 75


def test_deep_json_is_refused():
    assert only('{"policies": ' + "[" * 100_000).code == "E103"


def test_a_plan_runs_in_place_of_its_file(cli, tmp_path):
    (tmp_path / "a.policy").write_text("data builtin iris\nevidence logistic\npolicy p = argmax betP\nstudy folds 2")
    (tmp_path / "a.json").write_text(cli("check", "a.policy", "--plan").stdout, encoding="utf-8")
    cli("run", "a.json", "--out", "out", "--jobs", "1")
    results = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert results["policies"]["p"]["metrics"]["accuracy"]["value"] > 0.9
    assert "no params to set" in cli("check", "a.json", "--set", "r=1", status=2).stderr


def test_diagnostics_as_json(cli):
    place = {"file": "<policy>", "start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 6}}
    words = {"severity": "error", "code": "E201", "message": "`argmx` is not a step", "hint": "did you mean `argmax`?"}
    found = json.loads(cli("check", "argmx betP", "--format", "json", status=2).stdout)
    assert found == {"ok": False, "diagnostics": [{**place, **words, "fix": [{**place, "text": "argmax"}]}]}
    found = json.loads(cli("check", "answer A then defer", "--format", "json").stdout)
    assert (found["ok"], found["diagnostics"][0]["severity"]) == (True, "warning")
    found = json.loads(cli("check", "absent.policy", "--format", "json", status=2).stdout)
    assert found["diagnostics"][0]["code"] == "E502"


@pytest.mark.parametrize(("typed", "offered"), [("demur sch", "schema"), ("demur check --format j", "json")])
def test_shell_completion(typed, offered):
    asked = {"_DEMUR_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    program = Path(sys.executable).with_name("demur")
    assert subprocess.check_output([program], env=os.environ | asked, text=True).split() == [offered]
