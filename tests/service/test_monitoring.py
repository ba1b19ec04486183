"""The dashboard and the alerts, against a real Prometheus that scrapes the real server."""

import json
import math
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest
import yaml
from serving import program, wait_until

pytestmark = pytest.mark.slow

DEPLOY = Path(__file__).parents[2] / "service/deploy"
RULES = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "grafana/dashboards/ccgparse.json").read_text())["panels"]

# For each alert, series that should set it off, as a start and a step for each minute.
TROUBLE = {
    "ParserDown": {'up{job="ccgserve"}': "0+0"},
    "ParserNotReady": {"ccg_ready{}": "0+0"},
    "ParserFailsRequests": {
        'ccg_rejections_total{reason="deadline_exceeded"}': "0+2",
        'ccg_requests_total{code="200"}': "0+100",
    },
    "ParserOverloaded": {'ccg_requests_total{code="429"}': "0+10", 'ccg_requests_total{code="200"}': "0+90"},
    "ParserSlow": {
        'ccg_request_duration_seconds_bucket{le="10.0"}': "0+95",
        'ccg_request_duration_seconds_bucket{le="30.0"}': "0+100",
        'ccg_request_duration_seconds_bucket{le="+Inf"}': "0+100",
    },
    "ParserProcessesDying": {'ccg_process_restarts_total{role="worker"}': "0+1"},
    "ParserGaveUpOnSentences": {'ccg_sentences_total{status="error"}': "0+1"},
    "ParserFindsFewParses": {
        'ccg_sentences_total{status="fragments"}': "0+30",
        'ccg_sentences_total{status="parsed"}': "0+70",
    },
}


def promtool(*arguments, **options):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def query(client, varied_sentences, tmp_path_factory):
    """Evaluates a query, once Prometheus has seen the server's counters grow."""
    folder = shutil.copytree(DEPLOY / "prometheus", tmp_path_factory.mktemp("prometheus") / "etc")
    config = yaml.safe_load((folder / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    (job,) = config["scrape_configs"]
    job["static_configs"] = [{"targets": [client.base_url.netloc.decode()]}]
    del job["dns_sd_configs"]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = [f"--web.listen-address={address}", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with (
        subprocess.Popen([program("prometheus"), *options, "--log.level=warn"], cwd=folder) as process,
        httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False, timeout=60) as api,
    ):

        def evaluate(expression):
            reply = api.get("/query", params={"query": expression}).raise_for_status()
            return [float(series["value"][1]) for series in reply.json()["data"]["result"]]

        def has_seen_traffic():
            client.post("/v1/parse", json={"sentences": varied_sentences[:5]})
            with suppress(httpx.HTTPError):  # it is starting
                return any(evaluate("rate(ccg_request_duration_seconds_count[1m])"))

        try:
            wait_until(has_seen_traffic)
            listening = [c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
            (group,) = api.get("/rules").json()["data"]["groups"]
            assert [rule["name"] for rule in group["rules"]] == [rule["alert"] for rule in RULES]
            yield evaluate
        finally:
            process.kill()


def test_every_dashboard_query_has_a_value(query):
    for panel in PANELS:
        for target in panel["targets"]:
            values = query(target["expr"].replace("$__rate_interval", "1m"))
            assert values and all(map(math.isfinite, values)), panel["title"]
    lead = PANELS[0]
    assert (lead["title"], lead["gridPos"]["x"], lead["gridPos"]["y"]) == ("Sentences/s", 0, 0)
    assert query(lead["targets"][0]["expr"].replace("$__rate_interval", "1m"))[0] > 0


def test_every_alert_measures_something_and_is_quiet_on_a_healthy_server(query):
    for rule in RULES:
        (value,) = query(re.fullmatch(r"(.*) (==|>) [0-9.]+", rule["expr"])[1])
        assert math.isfinite(value), rule["alert"]
    assert query('ALERTS{alertstate="firing"}') == []


def assert_firing(folder, cases):
    """A case is some series, at a value a minute, and the alerts that should fire at minute 30."""
    tests = [
        {
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "30m",
                    "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in alerts],
                }
            ],
            "interval": "1m",
        }
        for series, alerts in cases
    ]
    rule_files = [str(DEPLOY / "prometheus/alerts.yml")]
    (folder / "tests.yml").write_text(yaml.safe_dump({"rule_files": rule_files, "tests": tests}))
    promtool("test", "rules", folder / "tests.yml")


def test_each_alert_fires_on_its_own_trouble_alone(tmp_path):
    assert list(TROUBLE) == [rule["alert"] for rule in RULES]
    lasting = {alert: {name: f"{v}x40" for name, v in series.items()} for alert, series in TROUBLE.items()}
    assert_firing(tmp_path, [(series, [alert]) for alert, series in lasting.items()])


def test_a_service_that_leaves_dns_is_down_until_it_comes_back(tmp_path):
    cpu, gpu = (f'up{{job="ccgserve",instance="{name}:8000"}}' for name in ("parser", "parser-gpu"))
    never_started = {cpu: "1+0x40"}
    gone, back = (never_started | {gpu: values} for values in ("1+0x10 stale", "1+0x10 stale _x9 1+0x20"))
    assert_firing(tmp_path, [(never_started, []), (gone, ["ParserDown"]), (back, [])])


def test_the_configuration_and_the_metrics_follow_the_conventions(client):
    promtool("check", "config", DEPLOY / "prometheus/prometheus.yml")
    promtool("check", "metrics", input=client.get("/metrics").text)
