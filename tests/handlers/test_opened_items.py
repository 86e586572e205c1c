from tests.asking import ask, load, news, stored_subject


def _opened(store):
    entries = ["sacct - Remove the --frob option.", "srun - Remove the --twiddle option."]
    load(store, news({"31.05.1": entries, "31.05.0": ["Fix a typo."]}))
    for name in ("prod", "teach"):
        ask(store, f"cluster set {name} slurm 31.05.0")
    plan = ask(store, "upgrade teach to 31.05.1")
    return ask(store, "the first one", subject=plan.subject)


def test_another_item_can_be_opened_after_the_first(store):
    first = _opened(store)
    second = ask(store, "the second one", subject=first.subject)
    assert {first.matches[0].text[:4], second.matches[0].text[:4]} == {"sacc", "srun"}


def test_the_upgrade_is_still_meant_after_an_item_was_opened(store):
    opened = _opened(store)
    stored = stored_subject(store, opened)
    notice = ask(store, "write the maintenance announcement", subject=stored)
    assert notice.headline == "Slurm on teach will be upgraded to 31.05.1"
    assert opened.about_site


def test_the_upgrade_is_still_meant_after_a_side_question(store):
    other = ask(store, "when was the typo fixed", subject=_opened(store).subject)
    notice = ask(store, "write the maintenance announcement", subject=other.subject)
    assert notice.headline == "Slurm on teach will be upgraded to 31.05.1"
    assert other.about_site
    assert not other.subject.items


def test_a_new_upgrade_takes_the_place_of_the_last(store):
    other = ask(store, "upgrade prod to 31.05.1", subject=_opened(store).subject)
    assert other.subject.move is None


def test_small_talk_leaves_the_subject_alone(store):
    opened = _opened(store)
    for text in ("thanks", "what is the weather like in Paris"):
        assert ask(store, text, subject=opened.subject).subject is None
