import pytest
from fuzz import FINDINGS, fuzz


@pytest.mark.filterwarnings("ignore:::fuzz")
def test_a_short_run_of_the_fuzzer_finds_nothing(tmp_path):
    outcomes = fuzz(range(40), tmp_path)
    assert not [outcome for outcome in outcomes if outcome[1] in FINDINGS]
    assert {("pdf", "ok"), ("json", "invalid_result"), ("dclx", "invalid_archive")} <= set(outcomes)
