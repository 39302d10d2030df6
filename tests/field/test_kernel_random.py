"""A quick slice of random_programs.py, under each setting that changes the generated code."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

GENERATOR = Path(__file__).with_name("random_programs.py")
COUNT = 12


def check(first_seed, **variables):
    done = subprocess.run(
        [sys.executable, GENERATOR, str(first_seed), str(COUNT)],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.stdout == f"{COUNT} passed, 0 failed\n", done.stdout + done.stderr


@pytest.mark.parametrize(
    ("first_seed", "variables"),
    [
        (0, {}),
        (100, {"TERCET_FIELD_TILE": "3", "TERCET_FIELD_CACHE_BYTES": "1"}),
        (200, {"TERCET_FIELD_TARGET": "avx2", "TERCET_FIELD_CACHE_BYTES": "1"}),
        (300, {"TERCET_FIELD_TARGET": "portable", "TERCET_FIELD_TILE": "2"}),
        (13760, {"TERCET_FIELD_TARGET": "portable"}),  # has selections that gcc finds hard
    ],
    ids=["default", "small_tiles", "avx2", "portable", "selections"],
)
def test_kernels_match_the_interpreter_and_numpy(first_seed, variables):
    check(first_seed, **variables)


def test_with_clang(require):
    check(400, CC=require("clang"))


def test_under_address_sanitizer(require):
    """ASan cannot see masked vector loads, so this takes a target without them."""
    gcc = require("gcc")
    library = subprocess.check_output([gcc, "-print-file-name=libasan.so"], text=True).strip()
    check(
        500,
        CC=f"{gcc} -fsanitize=address",
        LD_PRELOAD=library,
        ASAN_OPTIONS="detect_leaks=0",
        TERCET_FIELD_TARGET="portable",
    )
