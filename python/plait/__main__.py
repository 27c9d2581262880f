"""The `plait` command."""

import os
import sys

from plait.library import Engine


def main() -> None:
    try:
        code = Engine().run(sys.argv[1:], process_ends=True)
    except OSError as error:
        print(error, file=sys.stderr)
        code = 2
    # Python models may have printed. The interpreter's own shutdown would only cost time.
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
