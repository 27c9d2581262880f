"""dagster-dbt, pointed at plait, loads the example's assets and materializes them with checks."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from dagster import AssetSelection, DagsterInstance, materialize
from dagster_dbt import DbtCliResource, dbt_assets

REPOSITORY = Path(__file__).resolve().parents[2]


def load_assets(plait):
    manifest = plait.cli(["parse"], target_path=Path("target")).wait().get_artifact("manifest.json")

    @dbt_assets(manifest=manifest)
    def assets(context, plait: DbtCliResource):
        yield from plait.cli(["build"], context=context).stream()

    return assets


def run(plait, assets, selection=None):
    """Whether it succeeded, the assets that were made, and whether each check passed."""
    result = materialize(
        [assets],
        selection=selection,
        resources={"plait": plait},
        instance=DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}),
        run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        raise_on_error=False,
    )
    made = {event.asset_key for event in result.get_asset_materialization_events()}
    checks = {each.asset_check_key: each.passed for each in result.get_asset_check_evaluations()}
    return result.success, made, checks


def check_example(project):
    plait = DbtCliResource(
        project_dir=str(project), dbt_executable=os.path.abspath(os.environ["PLAIT"])
    )
    assets = load_assets(plait)
    success, made, checks = run(plait, assets)
    assert success
    assert made == assets.keys
    assert checks == dict.fromkeys(assets.check_keys, True)
    summary = f"Dagster materialized {len(made)} assets and passed {len(checks)} checks."

    key = min(check.asset_key for check in checks)
    own_checks = {check: True for check in checks if check.asset_key == key}
    assert run(plait, assets, AssetSelection.assets(key)) == (True, {key}, own_checks)

    (project / "tests/never.sql").write_text("select * from {{ ref('" + key.path[-1] + "') }}")
    assets = load_assets(plait)
    success, _, checks = run(plait, assets, AssetSelection.assets(key))
    assert not success
    assert [check.name for check, passed in checks.items() if not passed] == ["never"]
    return summary


def main():
    os.environ["DO_NOT_TRACK"] = "1"
    with TemporaryDirectory() as folder:
        project = Path(folder) / "example"
        leftovers = shutil.ignore_patterns("target", "logs", "*.duckdb", ".plait")
        shutil.copytree(REPOSITORY / "examples/bike_hire", project, ignore=leftovers)
        print(check_example(project))


if __name__ == "__main__":
    main()
