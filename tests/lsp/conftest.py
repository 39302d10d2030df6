import pytest

from .lsp_client import Client


@pytest.fixture
def server(program, tmp_path):
    """A server that has not been initialized, in a folder whose name needs escapes in a URI."""
    root = tmp_path.resolve() / "my café"
    root.mkdir()
    client = Client([program, "lsp"], root)
    yield client
    client.stop()


@pytest.fixture
def editor(server):
    server.request("initialize", capabilities={})
    server.save("aiken.toml", 'name = "me/shop"\nversion = "0.0.0"\n')
    return server
