"""`demur schema`."""

import json


def schema() -> None:
    """Print the JSON Schema of a plan, with every installed operator."""
    from demur_dsl.interchange.schema import plan_schema

    print(json.dumps(plan_schema(), indent=2, ensure_ascii=False))
