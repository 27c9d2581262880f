import base64
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from tests.translation.engines.engine import STANDARD_TYPES, Answer, Engine, Signature, kinds_of
from tests.translation.tables import TABLES
from tests.translation.values import read

SETTINGS = {
    "master": "local[1]",
    "app.name": "translation-check",
    "driver.host": "127.0.0.1",
    "driver.bindAddress": "127.0.0.1",
    "ui.enabled": "false",
    "shuffle.compress": "false",
    "broadcast.compress": "false",
    "buffer.pageSize": "64k",
    "sql.ansi.enabled": "true",
    "sql.session.timeZone": "UTC",
    "sql.datetime.java8API.enabled": "true",
    "sql.shuffle.partitions": "1",
    "sql.adaptive.enabled": "false",
    "sql.codegen.wholeStage": "false",
    "sql.codegen.factoryMode": "NO_CODEGEN",
    "sql.artifact.isolation.enabled": "false",
    "sql.ui.explainMode": "simple",
    "sql.ui.retainedExecutions": "1",
}
OPENED = ["lang", "lang.invoke", "nio", "util", "net"]
JAVA = [
    *["java", "-Xmx2g", "-Xss16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"],
    *["-XX:ReservedCodeCacheSize=256m", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"],
    *[f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED],
    *[f"--add-opens=java.base/sun.{p}=ALL-UNNAMED" for p in ("nio.ch", "util.calendar")],
    *[f"-Dspark.{name}={value}" for name, value in SETTINGS.items()],
]


class Spark(Engine):
    """$SPARK_HOME is the folder of the `pyspark` package, which holds Spark's jars."""

    dialect = "spark"
    types = {
        kind: name for kind, name in STANDARD_TYPES.items() if kind not in ("time", "json")
    } | {
        "text": "string",
        "binary": "binary",
        "timestamp": "timestamp_ntz",
        "timestamptz": "timestamp",
        "interval": "interval day to second",
        "int[]": "array<int>",
        "text[]": "array<string>",
        "map": "map<string,int>",
    }
    kinds = kinds_of("""
        bool: boolean; short: byte, short; int: integer; big: long; dec: decimal; real: float;
        double: double; text: string, varchar, char; binary: binary; date: date; time: time;
        timestamp: timestamp_ntz; timestamptz: timestamp; interval: interval; json: variant
    """)

    def start(self):
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="plait-spark-"))
        runner = Path(__file__).with_name("SparkRunner.java")
        self.session = self.enter_context(
            subprocess.Popen(
                [*JAVA, "-cp", f"{os.environ['SPARK_HOME']}/jars/*", runner],
                cwd=folder,
                env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_DIRS": folder},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        )
        for name in TABLES:
            made = self.ask(sql=self.table_query(name), table=name)
            assert "error" not in made, made["error"]
        return self.session

    def ask(self, **request):
        self.session.stdin.write(json.dumps(request).encode() + b"\n")
        self.session.stdin.flush()
        line = self.session.stdout.readline()
        assert line, f"Spark stopped at {request['sql'][:200]}"
        return json.loads(line)

    def run(self, sql):
        for statement in sql.split(";\n"):
            reply = self.ask(sql=statement)
            if "error" in reply:
                rejected = reply["rejected"] or "[INTERNAL_ERROR]" in reply["error"]
                return Answer(error=reply["error"][:600], rejected=rejected)
        shape = self.shape(reply["schema"])
        rows = [read(row, shape, base64.b64decode) for row in reply["rows"]]
        return Answer(rows, tuple(reply["types"]), shape[1:])

    def shape(self, of):
        if isinstance(of, str):
            return self.kinds.get(re.match(r"\w+", of)[0], "other")
        if of["type"] == "array":
            return ("array", self.shape(of["elementType"]))
        if of["type"] == "map":
            return ("map", self.shape(of["keyType"]), self.shape(of["valueType"]))
        return ("struct", *(self.shape(field["type"]) for field in of["fields"]))

    def signatures(self):
        return [Signature(name, "scalar") for (name,) in self.rows("show functions")]

    def string(self, text):
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    def template(self, text):
        return text.replace("\\", "\\\\")

    def array(self, items):
        return f"array({items})"

    def map(self, keys, values):
        return f"map_from_arrays({keys}, {values})"
