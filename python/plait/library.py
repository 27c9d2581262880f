"""Finds the engine and DuckDB. Every command waits for this, so it imports next to nothing."""

import ctypes
import os
import sys


def engine_path() -> str:
    beside = os.path.join(os.path.dirname(__file__), "libplait.so")
    return os.environ.get("PLAIT_LIBRARY") or beside


def locate_duckdb() -> None:
    """Names the duckdb wheel's extension in PLAIT_DUCKDB_LIBRARY, for the engine to load."""
    for finder in sys.meta_path:
        spec = finder.find_spec("_duckdb", None)
        if spec and spec.origin:
            os.environ.setdefault("PLAIT_DUCKDB_LIBRARY", spec.origin)
            return


def load_env_file() -> None:
    """Adds the variables of the nearest `.env`, here or above, that are not set already."""
    folder = os.getcwd()
    while not os.path.exists(path := os.path.join(folder, ".env")) or os.path.isdir(path):
        if folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)
    import dotenv

    try:
        dotenv.load_dotenv(path)
    except (OSError, ValueError) as error:
        raise OSError(f"Cannot read {path}: {error}") from None


Reply = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p)
PythonHost = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p)


class Engine:
    def __init__(self) -> None:
        locate_duckdb()
        self.library = ctypes.CDLL(engine_path())

    def run(self, arguments: list[str], *, process_ends: bool) -> int:
        load_env_file()
        words = b"".join(os.fsencode(argument) + b"\0" for argument in arguments)
        host = PythonHost(answer)
        self.library.plait_set_python_host(host)
        return int(self.library.plait_main(words, len(words), process_ends))


def answer(request: bytes, reply: int, receiver: int) -> None:
    # Importing duckdb takes longer than most commands, so it waits for a Python model.
    from plait.models import HOST

    Reply(reply)(receiver, HOST.answer(request))
