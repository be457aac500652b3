import os
import re
import shlex
import subprocess
import sys

import pytest

from foreshock_worker.cli import configure
from foreshock_worker.formats import rejection
from foreshock_worker.formats.events import Events
from foreshock_worker.formats.sources import topic_decoders
from foreshock_worker.formats.times import NEVER_MS
from tests.data import ROOT
from tests.markdown import blocks
from tests.worker.formats.samples import PRESETS, config, message, rows

INPUT = (ROOT / "docs" / "input.md").read_text(encoding="utf-8")
RECIPES = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8").split("\n## ")[1:]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.splitlines()[0])
def test_a_recipe_gives_the_event_that_it_shows(recipe, tmp_path, monkeypatch):
    (script, *for_workers), [shown] = blocks(recipe, "sh"), blocks(recipe, "text")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    printed = subprocess.check_output(["sh", "-ec", script], text=True)
    assert printed.startswith("1 event,")
    assert shown in printed
    for line in for_workers:
        arguments = shlex.split(line.replace("\\\n", ""))[1:]
        decoder = next(iter(topic_decoders(configure(arguments, {})).values()))
        if "--schema-registry" in arguments:  # tests/senders reads these through a real one.
            continue
        files = [*tmp_path.glob("*json"), *tmp_path.glob("*.log")]
        [sample], events = list(tmp_path.glob("message.bin")) or files, Events()
        decoder.decode_batch([message(sample.read_bytes())], events, NEVER_MS)
        assert [f"{time}  {key}  {name}\n" for key, name, time in rows(events)] == [shown]


def test_every_preset_has_a_recipe():
    assert set(re.findall(r"--preset ([\w-]+)", "".join(RECIPES))) == set(PRESETS)


def test_the_input_page_states_the_real_limits_and_reasons():
    assert re.findall(r"^\| `(\w+)` \|", INPUT.partition("## Rejections")[2], re.M) == list(
        rejection.REASONS
    )
    assert f"{rejection.LARGEST_MESSAGE_BYTES >> 20} MiB" in INPUT
    assert f"{rejection.DEEPEST_NESTING:,} levels" in INPUT
    assert f"{rejection.LONGEST_MSGPACK_LIST:,} items" in INPUT
    assert f"{rejection.LONGEST_NAME:,} characters" in INPUT
    assert f"{rejection.LARGEST_RECORD_BYTES >> 20} MiB" in INPUT
    assert f"{rejection.MOST_VALUES:,} values" in INPUT
    assert f"{rejection.MOST_EXPANSION} times" in INPUT
    assert f"{rejection.MOST_BAD_ROWS:,} bad rows" in INPUT


def test_the_config_file_on_the_input_page_is_valid(write):
    [text] = blocks(INPUT, "toml")
    assert list(topic_decoders(config("--config", write("f.toml", text)))) == ["traps", "metrics"]
