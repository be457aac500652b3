from tests.worker.commands import reference


def test_the_settings_page_matches_the_declarations():
    advice = "run: .venv/bin/python -m tests.worker.commands.reference"
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), advice
