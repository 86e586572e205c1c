from handlers.text.plain import as_text
from tests.asking import ask

LISTING = "slurm-23.02.5-1.el8.x86_64\nmunge-0.5.13-2.el8.x86_64\nbash-4.4.20-4.el8.x86_64"


def test_a_listing_without_its_command_is_explained_and_not_recorded(sample_store):
    answer = ask(sample_store, f"here is what we have on prod:\n{LISTING}")
    assert answer.headline == "That is a list of packages, so I have not searched for it"
    assert "MUNGE 0.5.13" in as_text(answer)
    assert "cluster set NAME" in as_text(answer)
    assert not answer.findings
    assert not sample_store.site.clusters()


def test_a_report_that_names_its_packages_is_still_a_question(sample_store):
    report = "srun dies of SIGPIPE\nwhen was that fixed?\nwe have slurm-23.02.5-1.el8.x86_64"
    assert ask(sample_store, report).matches
