"""A throwaway PostgreSQL on loopback, for tests, comparisons and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg2

HOST = "127.0.0.1"
USER = "plait"
# Distinctive, because plait masks a profile's password wherever it would be printed.
PASSWORD = "throwaway-7c1e9b"


@dataclass(frozen=True)
class PostgresServer:
    """A server that trusts the superuser `plait`."""

    port: int

    def profile(self, database: str) -> dict[str, Any]:
        """The keys of a dbt profile that reach `database`."""
        return {
            "type": "postgres",
            "host": HOST,
            "port": self.port,
            "user": USER,
            "password": PASSWORD,
            "dbname": database,
        }

    def connect(self, database: str) -> Any:
        connection = psycopg2.connect(
            host=HOST, port=self.port, user=USER, password=PASSWORD, dbname=database
        )
        connection.autocommit = True
        return connection

    def query(self, database: str, sql: str) -> list[tuple[Any, ...]]:
        with closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    @contextmanager
    def scratch_database(self) -> Iterator[str]:
        """An empty database, dropped afterwards. Every such name has the same length."""
        name = f"scratch_{uuid.uuid4().hex[:10]}"
        self.query("postgres", f"create database {name}")
        try:
            yield name
        finally:
            self.query("postgres", f"drop database {name} with (force)")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def _program_folder() -> Path:
    found = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        raise SystemExit("PostgreSQL is not installed: apt-get install postgresql")
    return max(found, key=lambda initdb: float(initdb.parts[-3])).parent


@contextmanager
def postgres_server(durable: bool = False) -> Iterator[PostgresServer]:
    """Starts a server, unless $PLAIT_TEST_PG_PORT names the port of a running one."""
    if given := os.environ.get("PLAIT_TEST_PG_PORT"):
        yield PostgresServer(int(given))
        return
    programs = _program_folder()
    owner = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="plait-postgres-") as folder:
        if owner:
            shutil.chown(folder, owner)

        def call(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=owner, cwd=folder, stdout=subprocess.DEVNULL)

        port = free_port()
        options = f"-h {HOST} -p {port} -k {folder} -c timezone=UTC -c jit=off"
        call("initdb", "-U", USER, "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        call("pg_ctl", "-l", "log", "-o", options if durable else f"{options} -F", "-w", "start")
        try:
            yield PostgresServer(port)
        finally:
            call("pg_ctl", "-m", "immediate", "-w", "stop")
