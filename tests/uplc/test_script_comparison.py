"""Keeps conformance/aiken_scripts.py working, with Tercet standing in for the real Aiken."""

import subprocess
import sys

import pytest


@pytest.fixture
def compare(root, program, tmp_path):
    if not program.with_name("uplc_probe").exists():
        pytest.skip("uplc_probe is missing: see `make drivers`")

    def run(reference, project):
        stand_in = tmp_path / "reference"
        stand_in.write_text(f'#!/bin/sh\n{reference}\nexec "{program}" aiken "$@" -O0\n')
        stand_in.chmod(0o755)
        command = [sys.executable, root / "conformance/aiken_scripts.py", project]
        command += ["--aiken", stand_in, "--tercet", program, "--mutations", "400"]
        command += ["--mode=", "--mode=--protocol 11"]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run


def test_optimised_scripts_agree_with_plain_ones(compare, root):
    done = compare("", root / "examples/aiken/vault")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 validators with recorded calls, accepting some" in done.stdout
    assert "caught: " in done.stdout


def test_a_dropped_check_is_found(compare, root):
    drop = "sed -i 's/is_signed_by(transaction, owner)?/True/' validators/vault.ak"
    done = compare(drop, root / "examples/aiken/vault")
    assert done.returncode == 1
    assert "DIFFERENCE: Aiken's script, then each mode's: accepted rejected rejected" in done.stdout
