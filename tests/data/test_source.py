import gzip
import io
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msa_core.data import read_posts
from msa_core.errors import MsaError
from tests.data.files import as_xlsx, as_zip, cells, read

WRITTEN = {
    "cp932": "お店の対応①が丁寧で、また行きたい～",
    "gb18030": "快递太慢了，包装也破了😡",
    "big5": "這家店的服務很好，下次還會再來",
    "cp1252": "The café’s crème brûlée was “fine”",
    "utf-16": "遅い 😡",
    "utf-8": "遅い 😡",
}


@pytest.mark.parametrize(("encoding", "post"), WRITTEN.items())
def test_the_encoding_is_found_and_a_guess_is_told(encoding, post):
    table = read(f"id,text\r\n1,{post}\r\n".encode(encoding))
    assert cells(table) == [post]
    assert any("Read the text as" in note for note in table.notes) != encoding.startswith("utf")


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "cp1252"])
def test_a_long_run_of_ascii_does_not_garble_what_follows(encoding):
    content = "text\n" + f"{'plain words ' * 50}\n" * 600 + WRITTEN[encoding] + "\n"
    assert cells(read(content.encode(encoding)))[-1] == WRITTEN[encoding]


def test_a_named_encoding_wins_and_a_wrong_one_is_refused():
    content = "text\nХорошо\n".encode("cp1251")
    assert cells(read(content, encoding="cp1251")) == ["Хорошо"]
    with pytest.raises(MsaError, match="not valid utf-8"):
        read(content, encoding="utf-8")
    with pytest.raises(MsaError, match="not a known encoding"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b"text\nfine\n"),
        ("a.jsonl", b'{"text": "fine"}'),
        ("a.xlsx", as_xlsx(A=[["text"], ["fine"]])),
    ],
    ids=["csv", "jsonl", "xlsx"],
)
def test_gzipped_and_zipped_files_read_like_plain_ones(name, content):
    assert cells(read(gzip.compress(content), f"{name}.gz")) == ["fine"]
    assert cells(read(as_zip({name: content, f"__MACOSX/._{name}": b"x"}), "export.zip")) == ["fine"]


def test_an_x_archive_is_read_unopened_unless_its_posts_are_in_parts():
    posts = 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "5", "full_text": "tea &amp; cake"}}]'
    files = {"Your archive.html": "", "data/like.js": "", "data/tweets.js": posts}
    assert cells(read(as_zip(files), "twitter.zip")) == ["tea & cake"]
    with pytest.raises(MsaError, match=r"tweets-part1\.js.*Unpack it"):
        read(as_zip({**files, "data/tweets-part1.js": posts}), "twitter.zip")


def test_a_missing_empty_or_cut_file_says_so(tmp_path):
    with pytest.raises(MsaError, match="no file at"):
        read_posts(tmp_path / "absent.csv")
    with pytest.raises(MsaError, match="is a folder"):
        read_posts(tmp_path)
    for content, message in (
        (b"", "is empty"),
        (b"text\n", "no rows"),
        (gzip.compress(b"text\na\n")[:-6], "gzip"),
    ):
        with pytest.raises(MsaError, match=message):
            read(content)


@given(
    st.sampled_from(
        [b"", b"text,date,label\n", b'[{"text":', b"PK\x03\x04", b"PAR1", b"\x1f\x8b", b"\xff\xfe"]
    ),
    st.binary(max_size=40) | st.text('a1,"\n{}[]:/- ', max_size=40).map(str.encode),
    st.sampled_from(["csv", "json", "txt", "xlsx", "parquet"]),
)
def test_any_bytes_give_posts_or_a_message(start, rest, suffix):
    try:
        table = read(start + rest, f"posts.{suffix}")
    except MsaError as error:
        assert str(error).endswith(".")
    else:
        assert len(table.posts) == len(table.original) > 0


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "iso2022_jp"])
@pytest.mark.parametrize("post", ["Slow and rude", "お店の対応が丁寧でした"])
def test_encodings_that_look_like_ascii(encoding, post):
    assert cells(read(f"id,text\r\n1,{post}\r\n".encode(encoding))) == [post]


def test_utf_16_too_short_to_recognise_is_refused():
    with pytest.raises(MsaError, match="name its encoding"):
        read("ok\n".encode("utf-16-le"), "posts.txt")


def as_tar(files, mode="w:gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def test_a_tar_of_one_file_and_an_archive_in_an_archive_are_read():
    posts = b"id,text\n1,fine\n"
    assert cells(read(as_tar({"./out/a.csv": posts, "./out/._a.csv": b"x"}), "a.tar.gz")) == ["fine"]
    assert cells(read(as_tar({"a.csv": posts}, "w"), "a.tar")) == ["fine"]
    assert cells(read(as_zip({"a.csv.gz": gzip.compress(posts)}), "a.zip")) == ["fine"]
    with pytest.raises(MsaError, match=r"tar archive of 'a\.csv', 'b\.csv'"):
        read(as_tar({"a.csv": posts, "b.csv": posts}), "a.tgz")
    for _ in range(4):
        posts = gzip.compress(posts)
    with pytest.raises(MsaError, match="archives nested"):
        read(posts, "a.gz")
