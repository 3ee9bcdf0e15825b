import io
import os
import pickle
import zipfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import automlclust
from automlclust._files import atomic_write
from automlclust.storage import write_archive

GOOD = Path(__file__).parent / "version-1" / "array.model"


def edited(folder, member, edit):
    with zipfile.ZipFile(GOOD) as good, zipfile.ZipFile(folder / "model", "w") as copy:
        for name in good.namelist():
            copy.writestr(name, edit(good.read(name)) if name == member else good.read(name))
    return folder / "model"


@pytest.mark.parametrize("share", [0.01, 0.5, 0.999])
def test_a_truncated_file(share, tmp_path):
    content = GOOD.read_bytes()
    (tmp_path / "model").write_bytes(content[: int(share * len(content))])
    with pytest.raises(ValueError, match="truncated or damaged"):
        automlclust.load(tmp_path / "model")


def test_a_changed_bit_in_any_member_is_noticed(tmp_path):
    with zipfile.ZipFile(GOOD) as good:
        members = good.infolist()
    for member, following in pairwise(members):
        content = bytearray(GOOD.read_bytes())
        content[following.header_offset - member.compress_size // 2] ^= 4
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(ValueError, match="truncated or damaged"):
            automlclust.load(tmp_path / "model")


def test_foreign_files(tmp_path):
    np.savez(tmp_path / "arrays.npz", a=[1])
    for name, content in {"empty": b"", "table": b"a,b\n1,2\n", "pickle": pickle.dumps(1)}.items():
        (tmp_path / name).write_bytes(content)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="is not an automlclust model"):
            automlclust.load(path)


def test_a_newer_file(tmp_path):
    path = edited(tmp_path, "format.json", lambda text: text.replace(b'n": 1', b'n": 99'))
    with pytest.raises(ValueError, match=r"version 99.*Upgrade"):
        automlclust.load(path)


@pytest.mark.parametrize("name", [b'"demands": {"min', b'"AutoClusterer"'])
def test_only_listed_types_are_built(name, tmp_path):
    other = name.replace(b"demands", b"pathlib.Path").replace(b"AutoClusterer", b"MetaIVM")
    with pytest.raises(ValueError, match=r"unknown (type|estimator)"):
        automlclust.load(edited(tmp_path, "model.json", lambda text: text.replace(name, other)))


def test_a_pickled_array_is_refused(tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        automlclust.load(edited(tmp_path, "arrays/0.npy", lambda _: pickled.getvalue()))


def test_fitted_state_of_an_unlisted_type_is_not_dropped_silently(tmp_path):
    with pytest.raises(TypeError, match="no place for a set"):
        write_archive({"clustering": {1}}, tmp_path / "model")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("No space left on device")

    (tmp_path / "model").write_text("old")
    monkeypatch.setattr(np.lib.format, "write_array", fail)
    with pytest.raises(OSError, match="No space"):
        automlclust.load(GOOD).save(tmp_path / "model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_atomic_writes_keep_permissions_and_links(tmp_path):
    usual, new, private, link = (tmp_path / name for name in ["usual", "new", "private", "link"])
    usual.touch()
    private.touch(0o600)
    link.symlink_to(private)
    for path in (new, link):
        with atomic_write(path) as temporary:
            temporary.write_text("text")
    assert new.stat().st_mode == usual.stat().st_mode
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("text", 0o600)
