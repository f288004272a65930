from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso import SaysoError
from sayso.files.atomic import replacing
from sayso.files.workspace import workspace_of


def test_writers_that_race_never_hold_one_file_together(tmp_path):
    path, holders = tmp_path / "out", []

    def write(number):
        try:
            with replacing(path) as draft:
                holders.append(number)
                draft.write_text(f"{number:03}" * 1000)
                assert holders == [number]
                holders.clear()
        except SaysoError as error:
            assert "another run is writing" in str(error)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(500)))
    assert path.read_text() == path.read_text()[:3] * 1000


def test_a_folder_that_a_kill_left_set_aside_comes_back(tmp_path):
    path = tmp_path / "model"
    (workspace_of(path) / "earlier").mkdir(parents=True)
    (workspace_of(path) / "earlier/notes").write_text("mine")
    with pytest.raises(KeyboardInterrupt), replacing(path):
        raise KeyboardInterrupt
    assert (path / "notes").read_text() == "mine"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_in_the_workspaces_place_is_not_followed(tmp_path):
    (tmp_path / "elsewhere/draft-1").mkdir(parents=True)
    workspace_of(tmp_path / "out").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(SaysoError, match="is in the way"), replacing(tmp_path / "out"):
        pass
    assert [path.name for path in (tmp_path / "elsewhere").iterdir()] == ["draft-1"]


def test_the_longest_name_can_be_written_and_keeps_its_mode(tmp_path):
    path = tmp_path / ("é" * 125 + ".csv")
    path.touch(0o600)
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
