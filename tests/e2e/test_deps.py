"""`deps` against a hub on loopback and git repositories on disk."""

import io
import json
import os
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from tools.project_copy import OFFLINE_ENVIRONMENT

TOKEN = "token-0123456789abcdef"


def package_files(name, version="1.0.0", needs=None):
    files = {
        "dbt_project.yml": f"name: {name}\nversion: '1.0.0'\n",
        "macros/version.sql": f"{{% macro version() %}}{version}{{% endmacro %}}",
    }
    return files | ({"packages.yml": yaml.safe_dump({"packages": needs})} if needs else {})


def tarball(files, links=None, top="top/"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(top + name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
        for name, text in files.items():
            entry = tarfile.TarInfo(top + name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.pages = {}
        self.entries = {}
        self.failures_left = 0
        self.authorizations = []

    def publish(self, name, version, needs=(), dbt=None, **entry_keys):
        short = name.split("/")[1]
        path = f"files/{name}/{version}.tar.gz"
        self.pages[path] = tarball(package_files(short, version), top=f"{short}-{version}/")
        entry = self.entries.setdefault(name, {"name": short, "namespace": "acme", "versions": {}})
        entry.update(entry_keys)
        entry["versions"][version] = {
            "name": short,
            "packages": list(needs),
            "require_dbt_version": dbt or [],
            "downloads": {"tarball": f"{self.url}moved/{path}"},
        }
        self.pages[f"api/v1/{name}.json"] = json.dumps(entry).encode()
        self.pages["api/v1/index.json"] = json.dumps(list(self.entries)).encode()


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.authorizations.append(self.headers["Authorization"])
        hub.failures_left -= 1
        body = hub.pages.get(self.path[1:], b"")
        if self.path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
        else:
            self.send_response(503 if hub.failures_left >= 0 else 200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def hub(project):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        project.env |= {"DBT_PACKAGE_HUB_URL": server.url, "no_proxy": "127.0.0.1"}
        for version in ["0.9.0", "1.2.0", "1.10.0", "1.11.0-b1", "2.0.0-rc1"]:
            server.publish("acme/base", version)
        server.publish("acme/base", "3.0.0", dbt=[">=9.0.0"])
        server.publish("acme/top", "1.0.0", [{"package": "acme/base", "version": ["<1.5.0"]}])
        yield server
        server.shutdown()


class Repository:
    def __init__(self, path):
        self.path = path
        self.url = path.as_uri()
        path.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", "-C", self.path, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, files, folder="."):
        for name, text in files.items():
            (self.path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / folder / name).write_text(text)
        self.git("add", ".")
        self.git("commit", "--message=Change")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "repository.git")


def want(project, *packages):
    return project.write({"packages.yml": {"packages": list(packages)}})


def installed(project):
    return {
        folder.name: (folder / "macros/version.sql").read_text().split("%}")[1].split("{%")[0]
        for folder in (project.path / "dbt_packages").iterdir()
    }


def test_lock_file_and_packages_equal_dbts(project, hub, repository, tmp_path):
    repository.commit(package_files("whole", needs=[{"package": "acme/base", "version": ">0.9.0"}]))
    repository.git("tag", "--annotate", "--message=One", "v1")
    repository.git("tag", "1.5")
    repository.git("tag", "7")
    repository.commit(package_files("part"), "sub/part")
    repository.commit(package_files("other"), "other")
    repository.git("tag", "--force", "1.5")
    private = Repository(tmp_path / "kept.git")
    private.commit(package_files("kept"))
    private.git("tag", "7")
    hub.pages[f"{TOKEN}.tar.gz"] = tarball(package_files("inner"))
    project.write({f"vendor/{name}": text for name, text in package_files("near").items()})
    project.env |= {
        "DBT_ENV_SECRET_TOKEN": TOKEN,
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{tmp_path.as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "git@gitlab.com:acme/",
    }
    want(
        project,
        {"package": "acme/top", "version": [">=1.0.0", "<2.0.0"], "install_prerelease": True},
        {"git": repository.url, "revision": "v1"},
        {"git": repository.url, "subdirectory": "sub/part", "warn-unpinned": False},
        {"git": repository.url, "subdirectory": "other", "revision": 1.5},
        {"private": "acme/kept", "provider": "gitlab", "revision": 7},
        {"tarball": hub.url + "{{ env_var('DBT_ENV_SECRET_TOKEN') }}.tar.gz", "name": "packed"},
        {"local": "{{ var('place', 'vendor') }}"},
    )
    subprocess.run(
        [Path(sys.executable).with_name("dbt"), "deps"],
        cwd=project.path,
        env=os.environ | OFFLINE_ENVIRONMENT | project.env,
        check=True,
    )
    lock, packages = project.read("package-lock.yml"), installed(project)
    assert len(packages) == 8

    assert "Updating lock file" not in project.run("deps").output
    assert installed(project) == packages
    project.write({"package-lock.yml": None})
    output = project.run("deps").output
    assert (project.read("package-lock.yml"), installed(project)) == (lock, packages)
    assert TOKEN not in lock + output + project.log
    assert (project.path / "dbt_packages/near").is_symlink()
    assert not list(project.path.glob(".*"))
    project.write({"models/a.sql": "select '{{ base.version() }}' as v"}).run("build")
    assert project.rows("a") == [("1.2.0",)]


@pytest.mark.parametrize(
    ("keys", "flags", "chosen"),
    [
        ({"version": ">=1.0.0"}, "", "1.10.0"),
        ({"version": ">=1.0.0"}, "--no-version-check", "3.0.0"),
        ({"version": "0.9.0"}, "", "0.9.0"),
        ({"version": ">=1.0.0", "install_prerelease": True}, "", "2.0.0-rc1"),
        ({"version": "<2.0.0", "install_prerelease": True}, "", "1.11.0-b1"),
        ({"version": "1.11.0-b1"}, "", "1.11.0-b1"),
    ],
)
def test_version_choice(project, keys, flags, chosen):
    want(project, {"package": "acme/base"} | keys).run(f"deps {flags}")
    assert installed(project) == {"base": chosen}


def test_lock_holds_until_upgrade(project, hub, repository):
    repository.commit(package_files("whole", "old"))
    want(project, {"package": "acme/base", "version": ">=1.0.0"}, {"git": repository.url})
    assert "Set `revision`" in project.run("deps --lock").output
    assert not (project.path / "dbt_packages").exists()
    hub.publish("acme/base", "1.12.0")
    repository.commit(package_files("whole", "new"))
    assert "Updated version available: 1.12.0" in project.run("deps").output
    assert installed(project) == {"base": "1.10.0", "whole": "old"}
    project.run("deps --upgrade")
    assert installed(project) == {"base": "1.12.0", "whole": "new"}
    want(project).run("deps")
    assert installed(project) == {}


def test_moved_package_cycle_and_busy_hub(project, hub):
    hub.publish(
        "acme/hen", "1.0.0", [{"package": "acme/egg", "version": "1.0.0"}], redirectname="a"
    )
    hub.publish("acme/egg", "1.0.0", [{"package": "acme/hen", "version": "1.0.0"}])
    hub.failures_left = 1
    project.write({"dependencies.yml": {"packages": [{"package": "acme/hen", "version": "1.0.0"}]}})
    assert "acme/hen has moved to acme/a" in project.run("deps").output
    assert installed(project).keys() == {"hen", "egg"}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"package": "acme/base", "version": "1.10.0"}, "acme/top 1.0.0 wants <1.5.0"),
        ({"package": "acme/absent", "version": "1.0.0"}, "not found in the package index"),
        ({"package": "acme/base", "version": 1.2}, "'1.2' is not a version"),
        ({"package": "acme/base"}, "needs a value for `version`"),
        ({"git": "{repository}", "revison": "v1"}, "Did you mean 'revision'"),
        ({"git": "{repository}", "revision": "absent"}, "absent"),
        ({"git": "{repository}", "revision": "--help"}, "not a branch"),
        ({"git": "{repository}", "subdirectory": ".."}, "has no subdirectory"),
        ({"git": "{repository}", "revision": "main"}, "are named base"),
        ({"local": "absent"}, "no dbt_project.yml in absent"),
        ({"local": "."}, "the project itself"),
        ({"tarball": "{hub}good", "name": "../outside"}, "cannot be the name"),
        ({"tarball": "{hub}climbs", "name": "a"}, "outside its folder"),
        ({"tarball": "{hub}flat", "name": "a"}, "must hold one folder"),
        ({"tarball": "{hub}cut", "name": "a"}, "Cannot unpack the tarball a"),
        ({"tarball": "{hub}absent", "name": "a"}, "404"),
    ],
)
def test_failure_changes_nothing(project, hub, repository, entry, cause):
    repository.commit(package_files("base"))
    good = tarball(package_files("a"))
    hub.pages |= {
        "good": good,
        "cut": good[:-60],
        "flat": tarball(package_files("a"), top=""),
        "climbs": tarball(package_files("a") | {"../../../outside": "x"}),
    }
    top = {"package": "acme/top", "version": "1.0.0"}
    want(project, top).run("deps")
    lock, names = project.read("package-lock.yml"), sorted(project.path.iterdir())
    places = {"repository": repository.url, "hub": hub.url}
    want(
        project, top, {k: v.format(**places) if isinstance(v, str) else v for k, v in entry.items()}
    )
    assert cause in project.run("deps", code=2).output
    assert installed(project) == {"top": "1.0.0", "base": "1.2.0"}
    assert (project.read("package-lock.yml"), sorted(project.path.iterdir())) == (lock, names)


def test_links_stay_inside_their_package(project, hub, tmp_path):
    links = {"inside": "macros", "here": ".", "above": "here/..", "away": str(tmp_path)}
    hub.pages["linked"] = tarball(package_files("a"), links)
    hub.pages["through"] = tarball(package_files("a") | {"away/file": "x"}, links)
    want(project, {"tarball": hub.url + "linked", "name": "a"})
    assert "The link away" in project.run("deps").output
    kept = {path.name for path in (project.path / "dbt_packages/a").iterdir() if path.is_symlink()}
    assert kept == {"inside", "here"}
    want(project, {"tarball": hub.url + "through", "name": "a"}).run("deps", code=2)
    assert list(tmp_path.iterdir()) == []


def test_credentials_written_in_a_url_stay_out_of_the_lock_and_logs(project, hub):
    hub.pages["a"] = tarball(package_files("a"))
    base = hub.url.replace("//", f"//me:{TOKEN}@")
    want(project, {"tarball": base + "a", "name": "a"})
    output = project.run("deps").output + project.run("deps").output
    assert len(hub.authorizations) == 2 and all(hub.authorizations)
    output += want(project, {"git": base + "absent.git"}).run("deps", code=2).output
    assert TOKEN not in output + project.log + project.read("package-lock.yml")


@pytest.mark.parametrize("folder", [".", "models", "vendor"])
def test_install_path_that_holds_the_users_files_is_refused(project, folder):
    project.write({f"vendor/near/{name}": text for name, text in package_files("near").items()})
    project.write({"models/a.sql": "select 1"}).configure({"packages-install-path": folder})
    assert "would delete" in want(project, {"local": "vendor/near"}).run("deps", code=2).output
    assert project.read("models/a.sql") and project.read("vendor/near/dbt_project.yml")


def test_add_package_keeps_comments(project, repository):
    project.run("deps --add-package acme/base@>=0.1.0,<1.0.0")
    assert installed(project) == {"base": "0.9.0"}
    before = "# Ours.\npackages:\n- package: acme/base\n  version: 0.9.0\n\n# The end.\n"
    project.write({"packages.yml": before})
    project.run("deps --add-package acme/absent@1.0.0", code=2)
    assert project.read("packages.yml") == before
    project.run("deps --add-package acme/base@1.2.0")
    assert project.read("packages.yml") == before.replace("0.9.0", "1.2.0")
    commit = repository.commit(package_files("whole"))
    project.write({"packages.yml": "packages: [{package: acme/base, version: 1.2.0}]"})
    project.run(f"deps --source git --add-package {repository.url}@{commit}")
    assert installed(project) == {"base": "1.2.0", "whole": "1.0.0"}
