"""The `plait` command."""

import ctypes
import os
import sys

from plait.library import engine_path, locate_duckdb, pack_arguments


def main() -> None:
    locate_duckdb()
    words = pack_arguments(sys.argv[1:])
    code = ctypes.CDLL(engine_path()).plait_main(words, len(words), True)
    # Python models may have printed. The interpreter's own shutdown would only cost time.
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
