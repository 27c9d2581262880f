"""Records both programs on a project and compares the recordings."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.compare.outcomes import step_differences
from tools.compare.recorded_step import RecordedRun
from tools.compare.recording import Program, dbt_core, is_recorded, record
from tools.compare.report import Report
from tools.compare.settings import Settings
from tools.postgres_server import PostgresServer
from tools.project_copy import project_copy


def record_both(
    project: Path,
    settings: Settings,
    server: PostgresServer | None,
    plait: Path,
    folders: tuple[Path, Path],
) -> None:
    """Into `folders`, dbt's and plait's. dbt is not run again if its folder has these steps."""

    def run(program: Program, folder: Path) -> None:
        with project_copy(project, server, settings.copy_from) as copy:
            record(program, copy, settings, folder)

    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(run, lambda _kept: [str(plait)], folders[1])]
        if not is_recorded(settings.steps, folders[0]):
            runs.append(pool.submit(run, dbt_core, folders[0]))
        for finished in runs:
            finished.result()


def compare_recordings(settings: Settings, folders: tuple[Path, Path]) -> Report:
    dbt, plait = (RecordedRun(folder, len(settings.steps)) for folder in folders)
    report = Report(settings.expected)
    for number, steps in enumerate(zip(dbt.steps, plait.steps, strict=True)):
        report.add(number, step_differences(*steps, settings))
    return report
