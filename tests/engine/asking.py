"""The same question to an engine and to the parser in this process."""

import json

from ccgparse.pipeline.options import Output, Source


async def parse(engine, sentences, fields=None):
    return list(map(json.loads, await engine.parse(Source("sentences", sentences), Output("json", fields))))


def expected(parser, sentences, fields=None):
    return [result.to_dict() for result in parser.parse(sentences=sentences, fields=fields)]
