"""Ray reports usage and probes cloud addresses, so it is started only in a network namespace that has just loopback."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys

import pytest
from product_kit import saved, text_pdf

import afpdf

SCRIPT = """
import json, socket, sys
assert [name for _, name in socket.if_nameindex()] == ["lo"]
import ray
from afpdf.ray import export_doclang
ray.init(address="local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
folder = sys.argv[1]
first = export_doclang(f"{folder}/in", f"{folder}/out").take_all()
again = export_doclang(f"file://{folder}/in", f"file://{folder}/out", skip_existing=True).take_all()
ray.shutdown()
# A task that is run again finds its own archive.
from pyarrow.fs import LocalFileSystem as Local
from afpdf.ray import Exporter, Input, Job, Options
exporter = Exporter(Local(), Local(), Job("doclang", Input(""), Options()), False, False)
row = {"input": f"{folder}/in/a.pdf", "output": f"{folder}/out/a.dclx", "existed": False}
assert exporter.export(row)["status"] == "complete"
assert exporter.export(row | {"existed": True})["error_code"] == "output_exists"
with open(f"{folder}/tables.json", "w") as file:
    json.dump([sorted(table, key=lambda row: row["input"]) for table in (first, again)], file)
"""
LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def test_a_folder_with_a_bad_file_is_exported_on_ray(tmp_path):
    if not importlib.util.find_spec("ray"):
        pytest.skip("needs the ray extra")
    if not shutil.which("unshare") or subprocess.run([*LOOPBACK_ONLY, "true"]).returncode:
        pytest.skip("needs a network namespace")
    good = saved(tmp_path / "in" / "a.pdf", text_pdf("Apples."))
    saved(tmp_path / "in" / "bad.pdf", b"<html>")
    saved(tmp_path / "in" / "deep" / "scan.PDF", text_pdf("Pears.", None))
    environment = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "HOME": str(tmp_path)}
    subprocess.run([*LOOPBACK_ONLY, sys.executable, "-c", SCRIPT, tmp_path], env=environment, check=True, timeout=300)

    first, again = json.loads((tmp_path / "tables.json").read_text())
    assert [(row["status"], row["error_code"], row["pages_without_text"]) for row in first] == [
        ("complete", "", ""),
        ("failed", "not_a_pdf", ""),
        ("complete", "", "2"),
    ]
    assert [row["status"] for row in again] == ["skipped", "failed", "skipped"]
    assert (tmp_path / "out" / "a.dclx").read_bytes() == afpdf.to_doclang(good)
    assert (tmp_path / "out" / "deep" / "scan.dclx").is_file()
