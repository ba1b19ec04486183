"""The real transformer behind the engine and the commands."""

import asyncio
import json
import subprocess
import sys

import psutil
import pytest

from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source

pytestmark = pytest.mark.slow


def maps_pytorch(pid):
    return any("libtorch" in region.path for region in psutil.Process(pid).memory_maps())


def test_one_process_holds_the_transformer_and_is_replaced_when_it_dies(large_model, varied_sentences):
    source = Source("sentences", varied_sentences[:24])

    async def scenario():
        engine = Engine(large_model, EngineSettings(device="cpu", workers=2))
        try:
            await engine.start()
            assert engine.costed(Output()).effort == 100
            assert {role: [*map(maps_pytorch, pids)] for role, pids in engine.pids.items()} == {
                "worker": [False, False],
                "tagger": [True],
            }
            before = await engine.parse(source, Output("supertags"))
            during = asyncio.create_task(engine.parse(source, Output("supertags")))
            await asyncio.sleep(0.05)
            psutil.Process(engine.pids["tagger"][0]).kill()
            return before, await during
        finally:
            await engine.close()

    before, during = asyncio.run(scenario())
    assert before == during
    assert all(rb"feeds|VBZ|(S[dcl]\NP)/NP" in record for record in before)


def test_the_commands_fine_tune_it_and_parse_with_the_result(large_model, tmp_path):
    def run(arguments):
        command = [sys.executable, "-m", "ccgparse", *arguments.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    (tmp_path / "gold").write_text("Owls|NNS|N hunt|VBP|(S[dcl]\\NP)/NP mice|NNS|N\n" * 5)
    (tmp_path / "text").write_text("Ada saw the geese that Tom fed.")
    assert "the transformer has read" in run("train gold --base en-large -o own --epochs 1").stderr
    assert ModelFolder.open(tmp_path / "own").training["base"] == large_model.name
    run("corpus text --model own --output job --workers 1 --fields root,lemmas")
    (shard,) = (tmp_path / "job" / "shards").iterdir()
    assert json.loads(shard.read_text())["lemmas"][1] == "see"
