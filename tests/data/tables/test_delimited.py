import csv
import hashlib
import io
import random
import re
from pathlib import Path

import pytest

from demur.data.tables import Saved, read_batches, read_table, reading
from demur_dsl.errors import InputError

CLEAN = "x,share,label\n1234.5,0.25,cat\n-2,0.125,dog\n1200,0.5,cat\n"
SAVED_AS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "runs of spaces": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "spaces and quotes": "# pets\n" + re.sub(r"[a-z]+", r'"\g<0>"', CLEAN).replace(",", " "),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16, high byte first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "spaces before quotes": re.sub(r"[^,\n]+", r' "\g<0>"', CLEAN),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("cat", "cat,").replace("dog", "dog,"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "title": "Pets\n\n" + CLEAN,
    "padded title": "Pets,,\n,,\n" + CLEAN,
    "notes": "Pets, by kind\nYear,2024\n# one, two, three\n" + CLEAN,
    "negatives in brackets": CLEAN.replace("-2", "(2)"),
    "a minus behind": CLEAN.replace(",", ";").replace(".", ",").replace("-2", "2,0-"),
    "wide digits": CLEAN.replace("0.25", "０．２５"),
    "percentages": "x,share,label\n1234.5,25%,cat\n−2,12.5 %,dog\n1.2E+03,50%,cat\n",
    "thousands commas": 'x,share,label\n"1,234.5",0.25,cat\n-2,0.125,dog\n"1,200",0.5,cat\n',
    "thousands points": "x;share;label\n1.234,5;0,25;cat\n-2;12,5%;dog\n1.200;0,5;cat\n",
    "thousands spaces": "x;share;label\n1 234,5;0,25;cat\n-2;0,125;dog\n1\u202f200;0,5;cat\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(saved, form):
    table = read_table(saved(SAVED_AS[form]))
    values, faults = table.numbers(["x", "share"])
    assert table.columns == ("x", "share", "label")
    assert (values.tolist(), faults) == ([[1234.5, 0.25], [-2, 0.125], [1200, 0.5]], None)
    assert table.text("label").to_list() == ["cat", "dog", "cat"]


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("A,A|B,A&B,Θ\n.1,.2,.3,.4\n", "A A|B A&B Θ", 1),
        ("A|B\n1\n", "A|B", 1),
        ("x^2,y\n1,2\n", "x^2 y", 1),
        ("f,y\nx^2,2\n", "f y", 1),
        ("f,y\nx^2,2\n\nx^3,3\n", "f y", 2),
        ("0,1,2,label\n5,3,1,cat\n4,4,2,dog\n", "0 1 2 label", 2),
        ("0,1,2\n5,3,1\n4,4,2\n", "0 1 2", 2),
        ("0,1,kind\n.5,.3,cat\n.4,.4,dog\n", "0 1 kind", 2),
        ("-1,1\n0.2,0.8\n", "-1 1", 1),
        ("-1,1\n1,0\n0,1\n", "-1 1", 2),
        ("0,1\n0.2,0.8\n1,0\n", "0 1", 2),
        ("400.5,401.5,octane\n.1,.2,88\n", "400.5 401.5 octane", 1),
        ("name,kind\nTom,cat\nRex,dog\n", "name kind", 2),
        ('note\n"a;b"\n"c,d"\ne\n', "note", 3),
        ("act,-1,1\n-1,0,1\n1,10,0\nreject,2,2\n", "act -1 1", 3),
        ("tags,x\na;b,1\nc;d,2\n", "tags x", 2),
        ("Details,Values\nid,label\n000,0\n001,1\n", "id label", 2),
        ("file,kind\na.png,target\nb.png,clutter\n", "file kind", 2),
        ("x,damage\n1,total\n2,partial\n3,total\n", "x damage", 3),
        ("0.1,0.2,R\n0.3,0.4,M\n", "1 2 3", 2),
        ("5,3,R\n4,4,M\n1,2,R\n", "1 2 3", 3),
        ("7,3,9\n4,4,2\n", "1 2 3", 2),
        ("0,5;1,5\n2,5;3,5\n", "1 2", 2),
        ("0.1,,R\n0.3,0.4,M\n", "1 2 3", 2),
    ],
)
def test_the_first_line_is_a_header_unless_it_is_evidently_data(saved, content, columns, rows):
    table = read_table(saved(content))
    assert (table.columns, len(table)) == (tuple(columns.split()), rows)


@pytest.mark.parametrize(
    "content",
    [
        ",y,x\n0,cat,\n1,dog,2\n",
        ",y,x\nr1,cat,\nr2,dog,2\nr3,dog,2\n",
        '"","y","x"\n"1","cat",NA\n"2","dog",2\n',
        '"y","x"\n"r1","cat",NA\n"r2","dog",2\n',
        "y\tx\n1\tcat\t1\n2\tdog\t2\n",
    ],
)
def test_row_names_are_an_index_column(saved, content):
    table = read_table(saved(content))
    assert table.columns == ("Unnamed: 0", "y", "x")
    assert table.index_columns() == ("Unnamed: 0",)
    assert table.text("y").to_list()[:2] == ["cat", "dog"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("\n ,\n", "t.csv: the file is empty"),
        ("a,b\n", "t.csv: there is a header but no rows"),
        (b"PK\x03\x04\x00\xff", "t.csv:1: this is not UTF-8 text"),
        ("a,b\n1,x\n2,café\n".encode("latin-1"), "t.csv:3: .*not UTF-8"),
        ("a,b\n1,2\n".encode("utf-16-le"), "t.csv:3: this row has 1 cell"),
        ('a,b\n1,x\n2,"y\n3,z\n', "t.csv:3: a quote opens"),
        ('a,b\n1,"x\n2,"y"\n', "t.csv:2: a quote opens"),
        ('"a,b\n1,2\n', "t.csv:1: a quote opens"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "t.csv:3: this row has 2 cells, and the table has 3 columns"),
        ('a,b,c\n1,"2,\n5",3\n\n"4,5",6\n', "t.csv:5: this row has 2 cells"),
        ('a,b,c\n1,"2,5",3\n4,5\n', "t.csv:3: this row has 2 cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "t.csv:3: this row has 3 cells"),
        ("a,b\n1.5,2,cat\n2.5,4,dog\n", "t.csv:2: this row has 3 cells"),
        ("score\n1,5\n2,7\n", "t.csv:2: this row has 2 cells"),
        ("a,b,\n" + "1,2,\n" * 500 + "1,2,3\n", "t.csv:502: this row has a value in a column with no name"),
        ("a,b, a\n1,2,3\n", "t.csv:1: columns 1 and 3 are both named `a`"),
        ("1,2\n3,4\n", "t.csv:1: this line could be the header or a row of data"),
        ("0.0,1.0\n0.3,0.7\n", "t.csv:1: this line could be the header or a row of data"),
        ("a|b|c\n1|2|3\n", "t.csv:1: cells seem to be separated by `[|]`"),
        ("a;b\n1.200;3\n", "t.csv: .*`1.200` may mark decimals or thousands"),
        ("a,b\n1,2\na,b\n3,4\n", "t.csv:3: this line repeats the header"),
        ("y,x\ncat,1\ndog,2\nTotal,3\n", "t.csv:4: .*totals"),
        ("x,y\n1,cat\n2,dog\n3,Total\n", "t.csv:4: .*totals"),
    ],
)
def test_a_fault_names_its_line_and_cause(saved, content, message):
    with pytest.raises(InputError, match=f"^{message}"):
        read_table(saved(content))


@pytest.mark.parametrize(("encoding", "word"), [("windows-1252", "café €"), ("cp1251", "песок"), ("shift_jis", "表示")])
def test_an_encoding_is_named_and_never_guessed(saved, small_batches, encoding, word):
    path = saved(("x,y\r\n" + f"1,{word}\r\n" * 400).encode(encoding))
    with pytest.raises(InputError, match=r"t\.csv:2: this is not UTF-8 text.*--encoding"):
        read_table(path)
    for table in (read_table(path, saved=Saved(encoding=encoding)), *read_batches(path, saved=Saved(None, encoding))):
        assert set(table.text("y")) == {word}
    with pytest.raises(InputError, match="there is no encoding `ansi`"):
        read_table(path, saved=Saved(encoding="ansi"))


def test_a_path_that_is_no_file(saved):
    saved(CLEAN, "pets.csv")
    with pytest.raises(InputError, match=r"pet\.csv: there is no such file; did you mean `pets\.csv`"):
        read_table("pet.csv")
    with pytest.raises(InputError, match="this is a folder"):
        list(read_batches(Path.cwd()))


def test_standard_input(monkeypatch):
    for read in (read_table, lambda path: next(read_batches(path))):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
        assert read("-").text("label").to_list() == ["cat", "dog", "cat"]


def test_the_digest_is_that_of_the_file(saved):
    path = saved("\ufeff" + CLEAN)
    expected = hashlib.sha256(Path(path).read_bytes()).hexdigest()
    assert read_table(path).digest() == next(read_batches(path)).digest() == expected


def test_a_header_alone_is_one_empty_batch(saved):
    (batch,) = read_batches(saved("a,b\n"))
    assert (batch.columns, batch.numbers(["a", "b"])[0].shape, batch.labels("a")[1]) == (("a", "b"), (0, 2), ())


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 40)
    monkeypatch.setattr(reading, "BATCH_ROWS", 700)
    monkeypatch.setattr(reading, "_OPENING_ROWS", 150)


@pytest.mark.parametrize("seed", range(6))
def test_cells_and_lines_agree_with_the_csv_module_whole_and_in_batches(saved, small_batches, seed):
    choose = random.Random(seed).choice
    cells = ["", "a", " b ", "é", "1.5", "x,y", "x;y", 'say "hi"', '"', "two\nlines", "\n\n,"][: 4 + 2 * seed]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=",;\t"[seed % 3], lineterminator=choose(["\n", "\r\n"]))
    writer.writerow(["n", "p", "q"])
    expected = []
    for n in range(400):
        row = [str(n), choose(cells), choose(cells)]
        line = text.getvalue().count("\n") + 1
        expected.append((f"t.csv:{line}", *(cell.strip() or None for cell in row)))
        writer.writerows([row, *choose([[], [], [], [[]]] if seed else [[]])])
    path = saved(text.getvalue())

    def rows(table):
        return list(zip(map(table.place, range(len(table))), *map(table.text, table.columns), strict=True))

    batches = list(read_batches(path))
    assert rows(read_table(path)) == [row for batch in batches for row in rows(batch)] == expected
    assert [batch.first_row for batch in batches] == [int(batch.text("n")[0]) for batch in batches]
    assert len(batches) > 5


def test_a_batch_of_text_in_a_column_of_numbers_is_only_faulty(saved, small_batches):
    *_, last = read_batches(saved("x,y\n" + "1,2\n" * 400 + "oops,2\n" * 600))
    assert last.numbers(["x"])[1].reasons == ("column `x` is not a number",)
    assert read_table("t.csv").numbers(["x"])[1].invalid.sum() == 600


@pytest.mark.parametrize("row", [b"1\n", b'1,"2\n', b"1,\xe9\n"])
def test_a_fault_in_a_late_batch_names_its_line(saved, small_batches, row):
    with pytest.raises(InputError, match=r"^t\.csv:402: "):
        list(read_batches(saved(b"x,y\n" + b"1,2\n" * 400 + row + b"1,2\n" * 30)))
