import errno

import pytest

from ccgparse.base.writing import whole_file, write_whole, written_aside


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_reader_keeps_the_file_that_it_opened(tmp_path):
    write_whole(path := tmp_path / "new" / "folder" / "file", "café")
    with path.open("rb") as old:
        write_whole(path, b"second")
        assert old.read() == "café".encode()
    assert contents(tmp_path) == {"new/folder/file": b"second"}


def test_a_full_disk_is_named_and_spoils_nothing(tmp_path):
    write_whole(path := tmp_path / "file", b"first")
    with pytest.raises(OSError, match="No space left") as raised, whole_file(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "from a library")
    assert raised.value.filename == str(path)
    assert contents(tmp_path) == {"file": b"first"}


def test_files_written_aside_arrive_only_if_all_are_written(tmp_path):
    write_whole(tmp_path / "manifest", b"old")
    with pytest.raises(KeyboardInterrupt), written_aside(tmp_path, last="manifest") as aside:
        write_whole(aside / "manifest", b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"manifest": b"old"}
    with written_aside(tmp_path, last="manifest") as aside:
        write_whole(aside / "manifest", b"new")
        write_whole(aside / "grammar" / "rules", b"rules")
    assert contents(tmp_path) == {"manifest": b"new", "grammar/rules": b"rules"}


def test_no_other_file_is_written_over_on_the_way(tmp_path):
    (tmp_path / "file.partial").write_bytes(b"mine")
    write_whole(tmp_path / "file", b"new")
    assert contents(tmp_path) == {"file": b"new", "file.partial": b"mine"}
