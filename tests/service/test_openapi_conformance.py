import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

CONFIG = """
hooks = "hooks"

[checks]
# Rules that join the query to the body, or one option to another, are more than the document can say.
positive_data_acceptance.enabled = false
# It sends deadlines such as 5e-324 seconds.
not_a_server_error.expected-statuses = ["2xx", "4xx", 504]

[generation]
max-examples = 60
database = "none"

# A stream answers a bad line within its 200 reply.
[[operations]]
include-path = "/v1/parse/stream"
checks.negative_data_rejection.enabled = false
"""
HOOKS = """
import schemathesis

@schemathesis.serializer("application/x-ndjson")
def lines(context, value):
    return str(value).encode(errors="surrogatepass")
"""


def test_schemathesis_finds_no_fault(keyed_client, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    (tmp_path / "hooks.py").write_text(HOOKS)
    document = str(keyed_client.base_url.join("/openapi.json"))
    command = [sys.executable, "-m", "schemathesis.cli", "run", document, "--seed", "1"]
    command += ["--header", f"Authorization: {keyed_client.headers['authorization']}"]
    command += ["--request-timeout", "120", "--suppress-health-check", "all"]
    environment = {**os.environ, "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "passed" in done.stdout
