import pytest

from ccgparse.commands.main import main
from ccgparse.formats import FORMATS


@pytest.mark.parametrize("name", FORMATS)
def test_the_command_and_the_api_write_the_same_whole_document(name, parser, shipped_model, tmp_path):
    lines = ["Owls hunt mice.", "", "Bats fly."]
    paths = [tmp_path / "first", tmp_path / "second"]
    for path in paths:
        path.write_text("\n".join(lines))
    options = ["--input", "lines", "--format", name, "--model", shipped_model.path, "--device", "cpu"]
    assert main(["parse", *map(str, [*paths, *options, "--output", tmp_path / "out"])]) == 0
    written = (tmp_path / "out").read_bytes()
    assert written.endswith(FORMATS[name].ending)
    assert written.decode() == parser.render(sentences=lines * 2, format=name)
