import errno

import pytest

from omicsub import InputError
from omicsub.files import scratch_folder, write_file


def test_a_failure_to_write_names_the_place(write, tmp_path):
    with pytest.raises(InputError, match=r"Can't write to .*table\.txt': Not a directory"):
        write_file(write("a file") / "model", b"", overwrite=True)
    with pytest.raises(InputError, match=r"Can't write to .*: No space left"), scratch_folder(tmp_path):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.name for path in tmp_path.iterdir()] == ["table.txt"]


def test_any_other_failure_keeps_its_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"input\.csv"), scratch_folder(tmp_path):
        (tmp_path / "input.csv").read_text()


def test_a_live_scratch_folder_and_the_users_own_hidden_folders_stay(write, tmp_path):
    own = write("mine", ".omicsub-notes/unfinished/notes.txt")
    with scratch_folder(tmp_path) as live:
        write_file(tmp_path / "other", b"", overwrite=False)
        assert live.exists()
    assert own.exists()
