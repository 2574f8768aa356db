"""What `make test-fast` leaves out."""

import subprocess
import sys

SAMPLES = """
import socket, subprocess, pytest

@pytest.fixture(scope="module")
def untidy_server():
    try:
        subprocess.run(["true"])
    finally:
        raise AttributeError

def test_git(): subprocess.run(["git", "--version"], check=True)
def test_failing(): assert False
def test_port(): socket.create_server(("127.0.0.1", 0))
def test_program(): subprocess.run(["true"])
def test_fixture(untidy_server): pass
def test_fixture_again(untidy_server): pass
"""


def test_ports_and_programs_are_left_out_and_a_failure_is_not(tmp_path):
    (tmp_path / "test_samples.py").write_text(SAMPLES)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "tests.fast"]

    done = subprocess.run(
        [*command, "--fast"], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    assert "1 failed, 1 passed, 4 left out" in done.stdout, done.stdout + done.stderr
