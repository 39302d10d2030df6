"""Dependencies, from a server on loopback; and `new`, `add` and `packages`."""

import http.server
import io
import threading
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

MAIN = {"lib/main.ak": "use widget\npub const size: Int = widget.size"}
WIDGET = {"top/lib/widget.ak": "pub const size = 1\ntest never_checked() { nothing }"}


def depend(version):
    return f'[[dependencies]]\nname = "acme/widget"\nversion = "{version}"\nsource = "github"\n'


def zipped(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return data.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    """Redirects to an archive, as GitHub does."""

    def do_GET(self):
        version = self.path.removeprefix("/repos/acme/widget/zipball/").removeprefix("/archive/")
        body = self.server.archives.get(version)
        if body is None:
            self.send_error(404)
        elif self.path.startswith("/repos/"):
            self.server.requests.append(version)
            self.send_response(302)
            self.send_header("Location", f"/archive/{version}")
            self.end_headers()
        else:
            self.send_response(200)
            self.send_header("ETag", '"../0a1b"')
            self.send_header("Content-Length", str(len(body) + self.server.missing_bytes))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/aiken/packages"


@pytest.fixture
def server(no_package_server, monkeypatch):
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.archives = {"v1.0.0": zipped(WIDGET), "release/next": zipped(WIDGET)}
        running.requests, running.missing_bytes = [], 0
        monkeypatch.setenv("TERCET_PACKAGE_SERVER", f"http://127.0.0.1:{running.server_port}")
        threading.Thread(target=running.serve_forever, args=(0.005,)).start()
        yield running
        running.shutdown()


def test_a_missing_package_is_downloaded_once(tercet, write, server, tmp_path, cache):
    write(MAIN, depend("v1.0.0"))
    assert "Downloading acme/widget v1.0.0" in tercet("aiken", "check").stderr
    assert "Downloading" not in tercet("aiken", "check").stderr
    assert server.requests == ["v1.0.0"]
    assert (cache / "acme-widget-v1.0.0.zip").read_bytes() == server.archives["v1.0.0"]
    entry = {"name": "acme/widget", "version": "v1.0.0", "source": "github"}
    listing = (tmp_path / "build/packages/packages.toml").read_text()
    assert tomllib.loads(listing) == {"packages": [entry]}
    assert tomllib.loads((tmp_path / "aiken.lock").read_text()) == {
        "requirements": [entry],
        "packages": [{**entry, "requirements": []}],
        "etags": {},
    }


def test_builds_that_start_together_download_once(tercet, write, server):
    write(MAIN, depend("v1.0.0"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: tercet("aiken", "check"), range(4)))
    assert server.requests == ["v1.0.0"]


def test_a_branch_is_cached_under_its_etag(check, server, cache):
    check(MAIN, manifest=depend("release/next"), status=0)
    assert [each.name for each in cache.iterdir()] == ["acme-widget-release_next@0a1b.zip"]


@pytest.mark.parametrize(("version", "name"), [("v1.0.0", "v1.0.0"), ("main", "main@ff")])
def test_the_cache_works_offline(check, cache, version, name):
    cache.mkdir(parents=True)
    (cache / f"acme-widget-{name}.zip").write_bytes(zipped(WIDGET))
    check(MAIN, manifest=depend(version), status=0)


def test_an_installed_branch_asks_no_server(check, server):
    installed = {
        "build/packages/acme-widget/lib/widget.ak": "pub const size = 1\nfn unused() { 1 }",
        "build/packages/packages.toml": depend("main").replace("dependencies", "packages"),
    }
    assert check(MAIN | installed, manifest=depend("main"), status=0).diagnostics == []
    assert server.requests == []


def test_being_offline_is_blamed_on_the_dependency(check):
    [error] = check(MAIN, manifest=depend("v1.0.0"), status=1).errors
    assert error == (5, 11, "cannot download `acme/widget` at `v1.0.0`")


def test_an_unknown_version_is_named(check, server):
    [error] = check(MAIN, manifest=depend("v9.0.0"), status=1).errors
    assert error == (5, 11, "`acme/widget` has no version `v9.0.0`")


def test_another_version_replaces_the_whole_folder(check, server, tmp_path):
    server.archives["v0.9.0"] = zipped(WIDGET | {"top/lib/old.ak": ""})
    check(MAIN, manifest=depend("v0.9.0"), status=0)
    check(MAIN, manifest=depend("v1.0.0"), status=0)
    assert [each.name for each in tmp_path.glob("build/**/*.ak")] == ["widget.ak"]


def with_huge_size(archive):
    size = archive.rindex(b"PK\x01\x02") + 24
    return archive[:size] + (2**31).to_bytes(4, "little") + archive[size + 4 :]


BAD_ARCHIVES = {
    "no zip archive": b"<html>",
    "damaged": zipped(WIDGET | {"top/lib/last.ak": "intact"}).replace(b"intact", b"broken"),
    "leads outside": zipped(WIDGET | {"top/../../../../escaped": "x"}),
    "outside the package": zipped(WIDGET | {"top/lib\\..\\escaped": "x"}),
    "unpacks to too much": with_huge_size(zipped(WIDGET)),
    "is empty": zipped({}),
}


@pytest.mark.parametrize("words", BAD_ARCHIVES)
def test_a_bad_archive_changes_nothing(check, server, tmp_path, words):
    def files():
        found = (each for each in tmp_path.rglob("*") if each.name != "aiken.toml")
        return {each: each.is_file() and each.read_bytes() for each in found}

    check(MAIN, manifest=depend("v1.0.0"), status=0)
    before = files()
    server.archives["v2.0.0"] = BAD_ARCHIVES[words]
    assert words in check(MAIN, manifest=depend("v2.0.0"), status=1).errors[0][2]
    assert files() == before


@pytest.mark.parametrize("prefix", ["", "top/"])
def test_an_absolute_path_in_an_archive_is_refused(check, server, tmp_path, prefix):
    server.archives["v1.0.0"] = zipped({f"{prefix}{tmp_path}/escaped": "x"})
    assert "leads outside" in check(MAIN, manifest=depend("v1.0.0"), status=1).errors[0][2]
    assert not (tmp_path / "escaped").exists()


def test_a_link_in_an_archive_is_not_followed(check, server, tmp_path):
    link = zipfile.ZipInfo("top/out")
    link.external_attr = 0o120777 << 16
    server.archives["v1.0.0"] = zipped({link: str(tmp_path), "top/out/escaped": "x"})
    check(MAIN, manifest=depend("v1.0.0"), status=1)
    assert not list(tmp_path.rglob("escaped"))


def test_a_download_that_is_cut_short_installs_nothing(check, server, tmp_path, cache):
    server.missing_bytes = 10
    check(MAIN, manifest=depend("v1.0.0"), status=1)
    assert not list((tmp_path / "build/packages").iterdir())
    assert not cache.exists()


@pytest.mark.parametrize(
    "manifest",
    [
        "# keep me",
        "dependencies = [] # keep me\n[config]\n",
        'dependencies = [{ name = "a/b", version = "1", source = "github" }] # keep me\n',
        depend("1").replace("acme", "other") + "# keep me\n[config.default]\na = 1\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_add_and_upgrade_keep_the_rest_of_the_manifest(tercet, write, tmp_path, manifest, newline):
    path = tmp_path / "aiken.toml"
    write({}, manifest)
    path.write_text(path.read_text(), newline=newline)
    expected = tomllib.loads(path.read_text())
    tercet("aiken", "add", "acme/widget", "--version", "v1")
    tercet("aiken", "packages", "add", "acme/widget", "--version", "v2", status=1)
    tercet("aiken", "packages", "upgrade", "acme/widget", "--version", "v3")
    entry = {"name": "acme/widget", "version": "v3", "source": "github"}
    expected["dependencies"] = [*expected.get("dependencies", []), entry]
    text = path.read_bytes().decode()
    assert tomllib.loads(text) == expected
    assert "# keep me" in text
    assert text.count(newline) == text.count("\n")


@pytest.mark.parametrize(
    "arguments", [["widget", "--version", "1"], ["a/b"], ["a/b", '--version="']]
)
def test_add_refuses_wrong_usage(tercet, write, arguments):
    write({})
    tercet("aiken", "add", *arguments, status=2)


def test_upgrading_to_the_same_branch_fetches_it_again(check, tercet, server, cache):
    check(MAIN, manifest=depend("release/next"), status=0)
    tercet("aiken", "packages", "upgrade", "acme/widget", "--version", "release/next")
    tercet("aiken", "check")
    assert server.requests == ["release/next"] * 2
    tercet("aiken", "packages", "clear-cache")
    assert not list(cache.iterdir())


def test_a_new_project_is_formatted_and_builds(tercet, tmp_path, cache):
    library = {
        "top/lib/cardano/assets.ak": "pub type PolicyId = ByteArray",
        "top/lib/cardano/transaction.ak": "pub type OutputReference {} pub type Transaction {}",
    }
    cache.mkdir(parents=True)
    (cache / "aiken-lang-stdlib-v3.1.0.zip").write_bytes(zipped(library))
    tercet("aiken", "new", "acme/vault")
    tercet("aiken", "build", "vault")
    tercet("aiken", "fmt", "--check", "vault")
    assert "placeholder.placeholder.spend" in (tmp_path / "vault/plutus.json").read_text()


def test_new_overwrites_nothing(tercet, tmp_path):
    tercet("aiken", "new", "acme/tools", "--lib")
    assert "exists already" in tercet("aiken", "new", "acme/tools", status=1).stderr
    tercet("aiken", "new", "Acme/../x", status=1)
    assert [each.name for each in tmp_path.iterdir()] == ["tools"]
    assert not (tmp_path / "tools/validators").exists()
