import pytest

from handlers.text.plain import as_text
from store.model.documents import Upload
from tests.asking import ask

LOG = Upload(
    "slurmd.log",
    b"[2024-01-01T00:00:01] starting\n[2024-01-01T00:00:02] error: srun killed by SIGPIPE\n",
)


@pytest.mark.parametrize(
    "question",
    [
        "upgrade from 23.02.8 to 24.05",
        "when did 23.02.7 come out",
        "which CVEs are open on 23.02.5",
    ],
)
def test_a_log_does_not_change_a_question_that_has_no_use_for_it(sample_store, question):
    answer = ask(sample_store, question, uploads=(LOG,))
    assert answer.headline == ask(sample_store, question).headline
    text = as_text(answer)
    assert "I did not use slurmd.log" in text or "slurmd.log: not read" in text


@pytest.mark.parametrize(
    "earlier", ["when was the scrontab month bug fixed", "upgrade from 23.02.8 to 24.05"]
)
@pytest.mark.parametrize(
    "question",
    [
        "is this fixed in 23.02.8?",
        "is this fixed in 23.02.8",
        "and this?",
        "any idea?",
        "has anyone seen this",
        "seen this before?",
        "why does srun say this",
        "do we need to upgrade for this",
    ],
)
def test_beside_a_log_this_means_the_log(sample_store, earlier, question):
    answer = ask(sample_store, question, uploads=(LOG,), subject=ask(sample_store, earlier).subject)
    assert "SIGPIPE" in answer.matches[0].text


def test_beside_an_unreadable_file_this_is_not_the_last_answer(sample_store):
    subject = ask(sample_store, "when was the scrontab month bug fixed").subject
    answer = ask(
        sample_store,
        "is this fixed in 23.02.8?",
        uploads=(Upload("core", b"\0\1\2"),),
        subject=subject,
    )
    assert "has this fix" not in answer.headline
    assert "I did not use core" in as_text(answer)
