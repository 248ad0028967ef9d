"""A worker that crashes, hangs or exhausts its memory costs one page or one document, and leaves nothing behind."""

import asyncio
import io
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from product_kit import ORCHARD, ROOT, eventually, processes, saved, text_pdf

import afpdf
from afpdf.isolation import launch
from afpdf.isolation.channel import Channel, MessageTooLarge
from afpdf.isolation.launch import launcher
from afpdf.isolation.worker import meanwhile
from afpdf.pipeline.messages import Reply

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the faults and signals used here are POSIX")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
SMALL_MEMORY = 600 << 20


def only_the_template_is_left(folder):
    return eventually(lambda: len(processes(folder)) == 1, seconds=2)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_page_that_crashes_the_engine_fails_alone(faults, tmp_path, workers):
    texts = [f"Harvest {name}" for name in ("apples", "pears", "plums", "figs", "limes", "dates", "sloes")]
    pdf = text_pdf(texts[0], "CRASH", "CRASH", *texts[1:], "CRASH")
    result = afpdf.extract(pdf, {"workers": workers})

    assert [page.number for page in result.pages if page.status == "failed"] == [2, 3, 10]
    assert all(text in result.article.text() for text in texts)
    assert [each.pages for each in result.diagnostics if each.code == "engine_crash"] == [(2, 3, 10)]
    assert only_the_template_is_left(tmp_path)


def test_a_first_call_and_a_later_one_give_the_same_result():
    launcher.stop()
    first, later = (afpdf.extract(ROOT / "groundtruth/pdf/orchard-tagged.pdf", {"workers": 2}) for _ in range(2))
    assert first == later and first.basic.structure


def test_an_archive_with_a_crashed_page_is_valid_and_comes_with_a_warning(faults, cli):
    pdf = text_pdf("Apples", "CRASH", "Pears")
    with pytest.warns(afpdf.PartialResultWarning, match=r"2 \(failed\)"):
        archive = afpdf.to_doclang_bytes(pdf)

    assert [name[:7] for name in zipfile.ZipFile(io.BytesIO(archive)).namelist() if "pages/" in name] == [
        "pages/1",
        "pages/3",
    ]
    assert cli("validate", "-", stdin=archive).result["valid"]
    answer = cli("export", "--doclang", "-", "-o", "out.dclx", stdin=pdf)
    assert (answer.code, answer.error["result"]["page_statuses"]) == (3, {"text": [1, 3], "failed": [2]})
    answer = cli("extract", "-", "--set", "output.basic=true", stdin=pdf)
    assert (answer.code, answer.error["result"]["text"]) == (3, "Apples\n\nPears")
    assert cli("organize", "-", stdin=answer.stderr).error["result"]["text"] == "Apples\n\nPears"


@pytest.mark.parametrize(
    ("text", "options", "code", "remedy"),
    [
        ("CRASH", {}, "engine_crash", "PDF reader"),
        ("DOOM", {}, "engine_crash", "Segmentation fault"),
        ("HANG", {"limits.timeout_s": 1}, "timeout", "limits.timeout_s"),
        pytest.param(
            "HOG", {"limits.max_memory_bytes": SMALL_MEMORY}, "resource_limit", "max_memory", marks=linux_only
        ),
        pytest.param(
            "HOG ABORT", {"limits.max_memory_bytes": SMALL_MEMORY}, "resource_limit", "max_memory", marks=linux_only
        ),
    ],
)
def test_a_fatal_document_gives_a_typed_error_and_the_next_one_works(faults, tmp_path, text, options, code, remedy):
    assert afpdf.extract_text(text_pdf("Before")) == "Before"
    started = time.monotonic()
    with pytest.raises(afpdf.AfpdfError, match=remedy) as caught:
        afpdf.extract(text_pdf(text), options)

    assert caught.value.code == code
    assert time.monotonic() - started < 20
    assert only_the_template_is_left(tmp_path)
    assert afpdf.extract_text(text_pdf("After")) == "After"


@linux_only
@pytest.mark.parametrize("workers", [1, 2])
def test_a_memory_limit_too_low_to_start_with_is_named(workers):
    with pytest.raises(afpdf.ResourceLimit, match="max_memory_bytes"):
        afpdf.to_doclang(ORCHARD, {"limits.max_memory_bytes": 1 << 20, "workers": workers, "images.dpi": 600})


def test_a_timeout_ends_helpers_too(faults, tmp_path):
    afpdf.extract(text_pdf("Warm"))
    with pytest.raises(afpdf.TimeLimit):
        afpdf.extract(text_pdf(*["HANG"] * 8), {"workers": 2, "limits.timeout_s": 1})
    assert only_the_template_is_left(tmp_path)


@linux_only
def test_a_batch_goes_on_past_crashes_hangs_and_exhaustion(faults, cli, tmp_path):
    for name, text in zip("abcde", ["First", "CRASH", "HANG", "HOG", "Last"], strict=True):
        saved(tmp_path / "in" / f"{name}.pdf", text_pdf(text))
    afpdf.extract(text_pdf("Warm"))
    limits = ("--set", "limits.timeout_s=5", "--set", f"limits.max_memory_bytes={SMALL_MEMORY}")
    answer = cli("export", "--text", "in", "-o", "out", *limits)

    codes = [entry.get("error", {}).get("code") for entry in answer.error["result"]["documents"]]
    assert (answer.code, codes) == (3, [None, "engine_crash", "timeout", "resource_limit", None])
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "a.txt": "First\n",
        "e.txt": "Last\n",
    }
    assert only_the_template_is_left(tmp_path)


def test_cancelling_a_task_ends_its_worker(faults, tmp_path):
    parser = afpdf.IsolatedParser()

    async def scenario():
        stuck = asyncio.create_task(parser.parse_async(text_pdf("HANG")))
        assert await asyncio.to_thread(eventually, (tmp_path / "hanging").exists)
        other = await parser.parse_async(text_pdf("Meanwhile"))
        stuck.cancel()
        with pytest.raises(asyncio.CancelledError):
            await stuck
        return other

    assert asyncio.run(scenario()).article.text() == "Meanwhile"
    assert only_the_template_is_left(tmp_path)


@pytest.mark.parametrize(
    ("stop", "inputs"), [("SIGKILL", "one"), ("SIGINT", "one"), ("SIGTERM", "folder"), ("SIGHUP", "one")]
)
def test_nothing_outlives_a_stopped_command_and_the_old_output_stays(faults, tmp_path, stop, inputs):
    pdf = saved(tmp_path / "in" / "a.pdf", text_pdf("Fine", *["HANG"] * 8))
    old = saved(tmp_path / "out" / "a.dclx", b"the earlier archive")
    command = ["export", "--doclang", pdf if inputs == "one" else pdf.parent, "-o", old.parent, "--force"]
    with subprocess.Popen([sys.executable, "-m", "afpdf", *command], stderr=subprocess.PIPE) as process:
        assert eventually((tmp_path / "hanging").exists)
        process.send_signal(getattr(signal, stop))
        stderr = process.stderr.read()

    assert eventually(lambda: not processes(tmp_path))
    assert old.read_bytes() == b"the earlier archive"
    if stop != "SIGKILL":
        assert (process.returncode, list(old.parent.iterdir())) == (130, [old])
        assert b'"code":"interrupted"' in stderr and b"Traceback" not in stderr


def test_a_killed_template_is_replaced(faults, tmp_path):
    afpdf.extract(text_pdf("Warm"))
    (template,) = processes(tmp_path)
    template.kill()
    assert eventually(lambda: not processes(tmp_path))
    assert afpdf.extract_text(text_pdf("Again")) == "Again"


def test_calls_share_one_template(faults, tmp_path):
    afpdf.extract(text_pdf("One"))
    first = processes(tmp_path)
    afpdf.extract(text_pdf("Two"))
    assert processes(tmp_path) == first != []


def test_without_fork_workers_are_spawned_and_behave_the_same(faults, tmp_path, monkeypatch):
    forked = afpdf.to_doclang(ORCHARD)
    launch.launcher.stop()
    monkeypatch.setattr(launch, "CAN_FORK", False)

    assert afpdf.to_doclang(ORCHARD) == forked
    assert [page.status for page in afpdf.extract(text_pdf("CRASH", "Fine")).pages] == ["failed", "text"]
    with pytest.raises(afpdf.TimeLimit):
        afpdf.extract(text_pdf("HANG"), {"limits.timeout_s": 1})
    assert eventually(lambda: not processes(tmp_path))


def test_a_spawned_worker_of_an_unguarded_script_dies_with_it(faults, tmp_path):
    pdf = saved(tmp_path / "a.pdf", text_pdf("DOZE"))
    code = f"import afpdf, afpdf.isolation.launch as launch\nlaunch.CAN_FORK = False\nafpdf.extract({str(pdf)!r})"
    with subprocess.Popen([sys.executable, saved(tmp_path / "script.py", code.encode())]) as process:
        assert eventually((tmp_path / "hanging").exists)
        process.kill()
    assert eventually(lambda: not processes(tmp_path))


@pytest.mark.parametrize("extract", [afpdf.extract, afpdf.extract_in_process])
def test_threads_get_their_own_results(extract):
    texts = [f"Basket number {number}" for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(extract, [text_pdf(text) for text in texts]))
    assert [result.article.text() for result in results] == texts


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_pool_works_and_gets_typed_errors():
    assert afpdf.extract_text(text_pdf("Parent")) == "Parent"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(afpdf.extract_text, [text_pdf("Child")]) == "Child"
        with pytest.raises(afpdf.NoTextLayerError) as caught:
            pool.apply(afpdf.extract_text, [text_pdf("", "")])
    assert caught.value.pages == 2
    assert afpdf.extract_text(text_pdf("Parent")) == "Parent"


def test_a_worker_cannot_announce_an_endless_frame_or_name_a_path():
    with pytest.raises(MessageTooLarge):
        Channel(io.BytesIO(b"\xff" * 8), io.BytesIO()).receive(1000)
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(["SideFile", "../page-1.png", b""], Reply)


def test_a_failure_on_either_side_waits_for_the_work_beside_it():
    failing, done = threading.Event(), []

    def work():
        failing.wait()
        done.append(sum(range(100_000)))

    with pytest.raises(KeyError), meanwhile(work):
        failing.set()
        raise KeyError
    assert done
    with pytest.raises(IndexError), meanwhile([].pop):
        pass
