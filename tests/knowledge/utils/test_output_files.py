import pytest

from knowledge.errors import InputError
from knowledge.utils.output_files import write_atomically


def test_interrupted_write_preserves_the_target(tmp_path):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path, "wb") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_write_preserves_symlinks_and_permissions(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(mode=0o600)
    link.symlink_to(path)
    with write_atomically(link) as stream:
        stream.write("新")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == ("新".encode(), 0o600, True)


def test_error_names_a_missing_directory(tmp_path):
    with (
        pytest.raises(InputError, match=r"absent.*cannot write"),
        write_atomically(tmp_path / "absent" / "file"),
    ):
        pass
