import json


def test_each_row_has_every_field_and_the_time_as_written(msa, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("ID;Tweet;Date;Stars\n0042;遅い;2025-06-14 09:30+09:00;1\n;NA;14.06.2025;\n", "utf-8")
    gaps = {"lang": None, "topic": None}
    assert [json.loads(line) for line in msa("read", file).stdout.splitlines()] == [
        {
            "id": "0042",
            "text": "遅い",
            "time": "2025-06-14T09:30:00+09:00",
            **gaps,
            "label": "negative",
            "rating": -2,
        },
        {"id": None, "text": "NA", "time": "2025-06-14T00:00:00", **gaps, "label": None, "rating": None},
    ]


def test_the_flags_settle_what_is_ambiguous(msa, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("a,b,c,d,e,f\nToo slow,We are sorry,03/04/2025,0,German,Trains\n", "cp1252")
    refused = msa("read", file)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "--text-column" in refused.stderr
    flags = (
        "--text-column a --time-column c --label-column d --lang-column e --topic-column f --encoding cp1252"
    )
    assert "--date-order dmy" in msa("read", file, *flags.split()).stderr
    result = msa("read", file, *flags.split(), "--date-order", "day-first", "--label-map", "0=neg")
    assert list(json.loads(result.stdout).values()) == [
        None, "Too slow", "2025-04-03T00:00:00", "de", "Trains", "negative", None,
    ]  # fmt: skip


def test_notes_go_to_standard_error(msa, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("text,date\nfine,soon\n")
    result = msa("read", file)
    assert json.loads(result.stdout)["time"] is None
    assert "'soon'" in result.stderr


def test_relative_times_are_dated_from_the_day_of_the_export(msa, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("正文,日期\n汤很鲜,昨天 08:12\n", "utf-8")
    refused = msa("read", file)
    assert refused.exit_code == 2 and "--export-day" in refused.stderr
    assert json.loads(msa("read", file, "--export-day", "2025-06-14").stdout)["time"] == "2025-06-13T08:12:00"
