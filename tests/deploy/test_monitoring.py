import json
import math
import re
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path

import yaml

from support.processes import ROOT, eventually, free_port, program
from support.samples import CURRY
from support.traffic import Traffic

FILES = ROOT / "deploy/helm/kitchenscale/files"
RULES = yaml.safe_load((FILES / "rules.yaml").read_text())["groups"][0]["rules"]


def test_every_alert_fires_when_it_should_and_has_a_runbook():
    cases = Path(__file__).with_name("alerts.yaml")
    subprocess.run([program("promtool"), "test", "rules", cases], check=True)
    checks = [check for test in yaml.safe_load(cases.read_text())["tests"] for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check["exp_alerts"]} == {rule["alert"] for rule in RULES}
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert all(f"### {rule['alert']}\n" in manual for rule in RULES)


def test_every_query_finds_its_series_in_a_real_prometheus(stack, client, engine, fleet, render, tmp_path):
    config = yaml.safe_load((ROOT / "deploy/compose/prometheus.yaml").read_text())
    config |= {"global": {"scrape_interval": "500ms"}, "rule_files": [str(FILES / "rules.yaml")]}
    scraped = config["scrape_configs"][0]["static_configs"][0]
    scraped["targets"] = [
        f"127.0.0.1:{stack[name.partition(':')[0]].about['metrics_port']}" for name in scraped["targets"]
    ]
    scraped["labels"]["namespace"] = "food"
    (tmp_path / "config").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    fleet.launch(
        [
            program("prometheus"),
            f"--config.file={tmp_path / 'config'}",
            f"--storage.tsdb.path={tmp_path / 'data'}",
            f"--web.listen-address={address}",
        ]
    )

    def values(query):
        query = query.replace("$namespace", "food").replace("$__rate_interval", "1m")
        try:
            reply = urllib.request.urlopen(f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': query})}")
        except urllib.error.URLError as error:
            assert getattr(error, "code", 503) == 503, query  # noqa: PT017 - anything else is a bad query
            return []
        return [
            value for series in json.load(reply)["data"]["result"] if not math.isnan(value := float(series["value"][1]))
        ]

    with Traffic(client, engine, callers=3):
        client.complete_recipes([CURRY], timeout=30)
        eventually(lambda: len(values("count_over_time(up[1m]) > 3")) == 5)
    panels = json.loads((FILES / "dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel.get("targets", ())]
    manifests = render("--set=predictors.autoscaling.mode=queue,monitoring.prometheusUrl=http://p").values()
    scaling = [
        each["metadata"]["query"] for m in manifests if m["kind"] == "ScaledObject" for each in m["spec"]["triggers"]
    ]
    # An alert's query is empty while all is well, so it is also asked with its last condition left off.
    alerts = [re.sub(r"> [\d.]+\s*$|unless on.*", "", rule["expr"], flags=re.S) for rule in RULES]
    assert [query for query in queries + scaling + alerts if not values(query)] == []
    assert (len(scaling), all(values(query)[0] > 0 for query in scaling)) == (6, True)
    assert values(next(rule["expr"] for rule in RULES if "Missing" in rule["alert"])) == []
