from datetime import UTC, datetime

import pytest

from tests.asking import ask

IN_2024 = datetime(2024, 6, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("question", "state", "ending"),
    [
        ("is 23.11 still supported", "supported", "ends in 2025-05"),
        ("will 23.11 still be supported in January 2025", "supported", "ends in 2025-05"),
        ("will 23.11 still be supported in December 2025", "unsupported", "so before 2025-12"),
        ("is 23.11 supported until the end of 2025", "unsupported", "so before 2025-12"),
        ("we installed it in March 2023, is 22.05 still supported", "unsupported", ""),
    ],
)
def test_support_is_judged_on_a_later_date_that_is_named(sample_store, question, state, ending):
    answer = ask(sample_store, question, now=IN_2024)
    assert [finding.state for finding in answer.findings] == [state]
    assert answer.headline.endswith(ending)


def test_several_series_are_judged_on_that_date_too(sample_store):
    question = "will 23.02 and 23.11 still be supported in January 2025"
    answer = ask(sample_store, question, now=IN_2024)
    assert answer.headline.startswith(
        "In 2025-01, Slurm 23.02 is out of support; 23.11 is supported"
    )
