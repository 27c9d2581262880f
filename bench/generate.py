"""Writes a dbt project of a given size, shaped like those that teams really keep.

It has domains of 100 models in staging, intermediate and mart layers. Models are chains of CTEs
that call macros, some of them dispatched; each has six documented columns and three tests.
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).with_name("templates")
DOMAIN_SIZE = 100
MODELS_PER_PROPERTY_FILE = 10
SEED_ROWS = 50
STATUSES = ("placed", "shipped", "completed", "returned")
# The folder and name prefix of a domain's models, by tenths.
LAYERS = [("staging", "stg")] * 3 + [("intermediate", "int")] * 4 + [("marts", "fct")] * 3


@dataclass(frozen=True)
class Model:
    domain: str
    layer: str
    name: str


def _fill(template: str, **values: object) -> str:
    return Template((TEMPLATES / template).read_text()).substitute(values)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _seed(chance: random.Random) -> str:
    rows = [
        f"{row},{chance.randint(1, 12)},{chance.choice(STATUSES)},{chance.randint(100, 90_000)},"
        f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02} 12:00:00\n"
        for row in range(1, SEED_ROWS + 1)
    ]
    return "id,account_id,status,amount_cents,created_at\n" + "".join(rows)


def _domain_models(domain: str, size: int) -> list[Model]:
    layers = [LAYERS[index * len(LAYERS) // size] for index in range(size)]
    return [
        Model(domain, layer, f"{prefix}_{domain}_{index:02}")
        for index, (layer, prefix) in enumerate(layers)
    ]


def _model_sql(model: Model, built: dict[str, list[Model]], chance: random.Random) -> str:
    if model.layer == "staging":
        return _fill("staging.sql", domain=model.domain, floor=chance.randint(0, 99))
    parents = built["staging"] if model.layer == "intermediate" else built["intermediate"]
    parents = parents or built["staging"]
    # One parent is of this domain, and the other often of an earlier one.
    near = [parent for parent in parents[-DOMAIN_SIZE:] if parent.domain == model.domain]
    return _fill(
        f"{model.layer}.sql",
        domain=model.domain,
        first=chance.choice(near or parents).name,
        second=chance.choice(parents[-DOMAIN_SIZE:]).name,
        materialized="incremental" if chance.random() < 0.25 else "table",
        days=chance.randint(1, 30),
    )


def _write_properties(folder: Path, models: list[Model]) -> None:
    for start in range(0, len(models), MODELS_PER_PROPERTY_FILE):
        batch = models[start : start + MODELS_PER_PROPERTY_FILE]
        entries = [_fill("model.yml", name=model.name, domain=model.domain) for model in batch]
        _write(folder / f"_models_{start:02}.yml", "version: 2\n\nmodels:\n" + "\n".join(entries))


def generate(folder: Path, model_count: int) -> None:
    chance = random.Random(model_count)
    _write(folder / "dbt_project.yml", _fill("dbt_project.yml"))
    _write(folder / "profiles.yml", _fill("profiles.yml"))
    _write(folder / "macros/shared.sql", _fill("shared_macros.sql"))
    _write(folder / "models/columns.md", _fill("columns.md"))
    built: dict[str, list[Model]] = {layer: [] for layer, _prefix in LAYERS}
    for start in range(0, model_count, DOMAIN_SIZE):
        domain = f"area{start // DOMAIN_SIZE:03}"
        _write(folder / f"seeds/raw_{domain}.csv", _seed(chance))
        _write(folder / f"macros/{domain}.sql", _fill("domain_macros.sql", domain=domain))
        models = _domain_models(domain, min(DOMAIN_SIZE, model_count - start))
        for model in models:
            path = folder / "models" / model.layer / domain / f"{model.name}.sql"
            _write(path, _model_sql(model, built, chance))
            built[model.layer].append(model)
        for layer in built:
            of_layer = [model for model in models if model.layer == layer]
            _write_properties(folder / "models" / layer / domain, of_layer)


def generate_seed_project(folder: Path, row_count: int) -> None:
    """A project that is one large seed."""
    chance = random.Random(row_count)
    _write(folder / "dbt_project.yml", "name: generated\nprofile: generated\n")
    rows = (
        f"{row},customer {chance.randint(1, 50_000)},{chance.choice(STATUSES)},"
        f"{chance.randint(100, 90_000) / 100:.2f},{chance.choice(('true', 'false'))},"
        f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}\n"
        for row in range(row_count)
    )
    _write(folder / "seeds/orders.csv", "id,customer,status,amount,is_gift,day\n" + "".join(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.generate", description=__doc__)
    parser.add_argument("models", type=int)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    generate(arguments.folder, arguments.models)
