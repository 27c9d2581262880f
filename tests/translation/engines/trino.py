import base64
import json
import os
import re
import subprocess
import tempfile
import time
from contextlib import closing
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from tests.translation.engines.engine import STANDARD_TYPES, Answer, Engine, Signature, kinds_of
from tests.translation.engines.trino_batches import Batches
from tests.translation.tables import TABLES
from tests.translation.values import read
from tools.postgres_server import HOST, free_port

HEADERS = {
    "X-Trino-User": "plait",
    "X-Trino-Catalog": "memory",
    "X-Trino-Schema": "default",
    "X-Trino-Time-Zone": "UTC",
    "X-Trino-Language": "en-US",
    "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
}
CONFIG = """\
coordinator=true
node.environment=test
node.bind-ip={host}
node.internal-address={host}
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://{host}:{port}
web-ui.enabled=false
task.concurrency=1
query.max-run-time=60s
query.max-history=10
query.min-expire-age=5s
query.max-hash-partition-count=1
query.min-hash-partition-count=1
"""
JAVA_OPTIONS = [
    *["-Xmx3g", "-Xms3g", "-Xss8m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"],
    *["-XX:MetaspaceSize=1g", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"],
    *["-XX:ReservedCodeCacheSize=512m", "-Djdk.attach.allowAttachSelf=true"],
    *["-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Dconfig=etc/config.properties"],
]
REJECTIONS = re.compile(
    r"SYNTAX_ERROR|TYPE_MISMATCH|NOT_SUPPORTED|\w+_NOT_FOUND|AMBIGUOUS_\w+|MISSING_\w+|NESTED_\w+"
    r"|EXPRESSION_NOT_\w+|INVALID_(LITERAL|WINDOW_\w+|ARGUMENTS|PARAMETER_USAGE|COLUMN_REFERENCE)"
    r"|TOO_MANY_ARGUMENTS|FUNCTION_NOT_\w+|NULL_TREATMENT_NOT_ALLOWED|UNSUPPORTED_SUBQUERY"
)


class Trino(Engine):
    """$TRINO_PREFIX is a conda environment that has `trino-server`."""

    dialect = "trino"
    rows_retried = 3
    types = STANDARD_TYPES | {
        "binary": "varbinary",
        "time": "time(6)",
        "timestamp": "timestamp(6)",
        "timestamptz": "timestamp(6) with time zone",
        "interval": "interval day to second",
        "int[]": "array(integer)",
        "text[]": "array(varchar)",
        "map": "map(varchar, integer)",
    }
    kinds = kinds_of("""
        bool: boolean; short: tinyint, smallint; int: integer; big: bigint; dec: decimal;
        real: real; regex: joniregexp; path: jsonpath; double: double; text: varchar, char,
        codepoints; binary: varbinary; date: date; time: time; timestamp: timestamp;
        timestamptz: timestamp with time zone; json: json; interval: interval day to second,
        interval year to month; T: t, e; map: map(k v); text: k; T[]: array(t), array(e);
        text[]: array(varchar); double[]: array(double)
    """)

    def start(self):
        prefix = Path(os.environ["TRINO_PREFIX"])
        home = prefix / "opt/trino-server"
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="plait-trino-")))
        port = free_port()
        (folder / "etc/catalog").mkdir(parents=True)
        (folder / "etc/config.properties").write_text(CONFIG.format(host=HOST, port=port))
        (folder / "etc/catalog/memory.properties").write_text("connector.name=memory\n")
        (folder / "plugin").mkdir()
        for plugin in ("memory", "teradata-functions"):
            (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
        log = folder / "log"
        command = [
            prefix / "bin/java",
            *JAVA_OPTIONS,
            "-cp",
            f"{home}/lib/*",
            "io.trino.server.TrinoServer",
        ]
        output = self.enter_context(log.open("w"))
        server = self.enter_context(
            subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        )
        self.callback(server.kill)
        while "SERVER STARTED" not in log.read_text():
            assert server.poll() is None, log.read_text()[-3000:]
            time.sleep(0.5)
        self.session = self.enter_context(closing(HTTPConnection(HOST, port)))
        for name in TABLES:
            made = self.run(f"create table {name} as {self.table_query(name)}")
            assert not made.error, made.error
        return self.session

    def pages(self, sql):
        self.session.close()  # The server drops a connection that was idle.
        self.session.request("POST", "/v1/statement", sql.encode(), HEADERS)
        while True:
            page = json.load(self.session.getresponse())
            yield page
            if "nextUri" not in page:
                return
            self.session.request("GET", urlsplit(page["nextUri"]).path, headers=HEADERS)

    def run(self, sql):
        for statement in sql.split(";\n"):
            pages = list(self.pages(statement))
            if error := pages[-1].get("error"):
                name = error["errorName"]
                message = f"{name}: {error.get('message', '')[:600]}"
                return Answer(error=message, rejected=bool(REJECTIONS.fullmatch(name)))
        columns = pages[-1].get("columns", [])
        shapes = tuple(self.shape(column["typeSignature"]) for column in columns)
        rows = [row for page in pages for row in page.get("data", [])]
        rows = [read(row, ("struct", *shapes), base64.b64decode) for row in rows]
        return Answer(rows, tuple(column["type"] for column in columns), shapes)

    def run_all(self, queries):
        return self.batches.answers(queries)

    @cached_property
    def batches(self):
        return Batches(self.run)

    def shape(self, of):
        name = of["rawType"]
        if name not in ("array", "map", "row"):
            return self.kinds.get(name, "other")
        parts = (each["value"].get("typeSignature", each["value"]) for each in of["arguments"])
        return ("struct" if name == "row" else name, *map(self.shape, parts))

    def signatures(self):
        for name, result, arguments, sort, *_ in self.rows("show functions"):
            unsized = re.sub(r"(char|decimal|time|timestamp)\([\w, ]+\)", r"\1", arguments.lower())
            listed = unsized.replace("map(k,v)", "map(k v)").split(", ") if arguments else []
            yield Signature(name, sort, tuple(listed), result)

    def literal(self, value, kind):
        if kind == "json" and value is not None:
            return f"json {self.string(value)}"
        return super().literal(value, kind)
