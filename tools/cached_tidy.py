"""Runs clang-tidy on the files whose text, headers, flags or checks changed since they passed.

Usage: python -m tools.cached_tidy BUILD_FOLDER FILE...
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-19"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "plait-tidy"


@cache
def included_by(path: Path) -> list[Path]:
    names = INCLUDE.findall(path.read_text())
    candidates = (folder / name for name in names for folder in (Path("src"), path.parent))
    return [candidate for candidate in candidates if candidate.exists()]


def with_headers(unit: Path) -> list[Path]:
    files = [unit]
    for file in files:  # Grows as headers are found.
        files += [header for header in included_by(file) if header not in files]
    return files


def fingerprint(unit: Path, settings: str) -> str:
    texts = [path.read_text() for path in with_headers(unit)]
    return hashlib.sha256(json.dumps([settings, *texts]).encode()).hexdigest()


def main() -> int:
    build, *names = sys.argv[1:]
    commands = {
        entry["file"]: entry["command"].replace(str(Path.cwd()), "")
        for entry in json.loads(Path(build, "compile_commands.json").read_text())
    }
    checks = subprocess.check_output([TIDY, "--version"], text=True).splitlines()[0]
    checks += Path(".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)

    def passes(unit: Path) -> bool:
        mark = PASSED / fingerprint(unit, checks + commands.get(str(unit.absolute()), ""))
        if mark.exists():
            return True
        # The compiler reports its own warnings; clang's differ from g++'s.
        command = [TIDY, "--quiet", "-p", build, "--extra-arg=-w", str(unit)]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode:
            print(process.stdout or process.stderr, flush=True)
            return False
        mark.touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, map(Path, names)))) else 1


if __name__ == "__main__":
    sys.exit(main())
