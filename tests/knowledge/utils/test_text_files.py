import pytest

from knowledge.errors import InputError
from knowledge.utils.text_files import read_text

JAPANESE = "premise,hypothesis\r\n花子は駅へ行った。,花子は駅へ行かなかった。\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((JAPANESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *((JAPANESE, name) for name in ("cp932", "euc_jp", "iso2022_jp")),
        (JAPANESE + "①㈱髙橋は来なかった。", "cp932"),
        ("他昨天在北京买了三本书。,他没有买书。", "gb18030"),
        ("他昨天在臺北買了三本書。,他沒有買書。", "big5"),
        (
            "premise,hypothesis\nIt’s raining in the city.,The café is closed and the streets are empty.\n",
            "cp1252",
        ),
        ("ASCII with an escape: \x1b[31m", "ascii"),
        ("", "utf-8"),
        pytest.param("ASCII line\n" * 50_000 + "猫", "utf-8", id="late-non-ascii"),
    ],
)
def test_encoding_is_detected(tmp_path, caplog, text, encoding):
    (path := tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(path) == text
    assert not caplog.records


@pytest.mark.parametrize(
    "content", [JAPANESE.encode() + b"\xff" + JAPANESE.encode(), b"\x89PNG\r\n\x1a\n\0\0"]
)
def test_undecodable_content_is_rejected(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match="not UTF-8") as caught:
        read_text(path)
    assert caught.value.parameter == "encoding"


def test_uncertain_encoding_is_logged(tmp_path, caplog):
    (path := tmp_path / "file").write_bytes("傘,雨具\n".encode("cp932"))
    assert read_text(path) == "傘,雨具\n"
    assert "read as cp932" in caplog.text


@pytest.mark.parametrize(("encoding", "message"), [("utf-8", "as utf-8"), ("nonesuch", "unknown encoding")])
def test_wrong_explicit_encoding_is_named(tmp_path, encoding, message):
    (path := tmp_path / "file").write_bytes(JAPANESE.encode("cp932"))
    with pytest.raises(InputError, match=message):
        read_text(path, encoding)
