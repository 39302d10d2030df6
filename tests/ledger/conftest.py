import hashlib

import pytest


@pytest.fixture
def script(tercet, tmp_path):
    """Gives the bytes and the hash of the script with this UPLC term."""

    def make(term, version=3):
        (tmp_path / "script.uplc").write_text(f"(program 1.1.0 {term})")
        run = tercet("aiken", "uplc", "encode", "--cbor", "--hex", "script.uplc")
        code = bytes.fromhex(run.stdout)
        return code, hashlib.blake2b(bytes([version]) + code, digest_size=28).digest()

    return make
