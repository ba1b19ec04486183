import asyncio
from pathlib import Path

from ccgparse.engine.late_compiler import LateCompiler
from ccgparse.engine.messages import Setup
from ccgparse.engine.pool import Pool
from ccgparse.pipeline.options import Output


def test_a_step_is_tried_once_in_a_process_of_its_own_unless_the_workers_began_with_it(monkeypatch):
    tried = []

    async def try_out(pool, setup):
        tried.append(setup.steps)

    async def ask_twice():
        await asyncio.gather(compiler.compile("predicates"), compiler.compile("predicates"))

    monkeypatch.setattr(Pool, "try_out", try_out)
    compiler = LateCompiler(Setup(Path(), steps=("relations",)))
    assert [compiler.missing(Output(format)) for format in ("json", "conll", "grs")] == [[], [], []]
    assert (
        compiler.missing(Output("facts"))
        == compiler.missing(Output(fields=("predicates",)))
        == ["predicates"]
    )
    asyncio.run(ask_twice())
    assert (tried, compiler.missing(Output("facts"))) == ([("predicates",)], [])
