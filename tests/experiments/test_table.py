import pytest

from theory import InputError
from theory.experiments.data.table import read_csv

CLEAN = "a,b,label\n1.5,-2,café\n0.25,1400.5,thé\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        return read_csv(path, label="label", **options)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\na;b;label\n1,5;-2;café\n0,25;1.400,5;thé\n", "utf-8"),
        ("Teas, by label;;\n;;\na;b;Label\n1,5;-2;café\n;;\n0,25;1 400,5;thé\n\n", "utf-8"),
        ('a,b,label\n"1,5",-2,café\n"0,25","1400,5",thé\n', "utf-8"),
        ('label, a, b,\n café ,15e-1,−2,\nthé,25%,"1,400.5",\n', "utf-8"),
        (",a,b,label\n0,1.5,-2,café\n1,0.25,1400.5,thé\n", "utf-8"),
        ("a,b,label\n１．５,-2,cafe\u0301\na,b,label\n0.25,1400.5,thé\n", "utf-8"),
    ],
)
def test_reads_a_table_however_it_was_saved(read, text, encoding):
    table = read(text, encoding)
    assert table.features.tolist() == [[1.5, -2], [0.25, 1400.5]]
    assert table.labels == ["café", "thé"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\na,b,label\n1,2,x\n3,,y\n", r"row 2 \(line 4\), column 'b': the value is missing"),
        ("a,b,label\n1,2,x\n3,4\n", r"row 2 .* column 'label': the value is missing"),
        ("a,label\nNaN,x\n", "row 1 .* column 'a': 'NaN' stands for a missing value"),
        ("a,b,label\n1,red,x\n", "row 1 .* column 'b': 'red' is not .* --ignore 'b'"),
        ("a,label\n1e999,x\n", "row 1 .* not a finite number"),
        ("a;label\n1,5;x\n2,5;x\n2.25;y\n", "row 3 .* Use one mark throughout"),
        ("a;label\n1.234;x\n", "may be 1.234 or 1234. Choose with --decimal"),
        ("a,label\n1,5,x\n", "column 3: 'x' has no name in the header"),
        ("a,label\n1,x\n2,y\n3,Total\n", "row 3 .* a row of totals"),
        ("a,labels\n1,x\n", "Did you mean 'labels'"),
        (",a,b,kind\n0,1,2,x\n", "Its columns are 'a', 'b', 'kind'. Name the column"),
        (",".join(f"c{i}" for i in range(99)) + "\n", "'c9', 79 more, 'c89', .* 'c98'. Name"),
        ("a,label,label\n1,x,x\n", "has 2 columns 'label'"),
        ("id,label\n1,x\n", "no column of features"),
        ("a,label\n", "no rows below its header"),
        ("\n", "is empty"),
    ],
)
def test_says_what_is_wrong_and_where(read, text, message):
    with pytest.raises(InputError, match=rf"table\.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(("decimal", "value"), [(".", 1.234), (",", 1234)])
def test_the_user_settles_an_open_decimal_mark(read, decimal, value):
    assert read("a;label\n1.234;x\n", decimal=decimal).features.tolist() == [[value]]


def test_leaves_out_identifiers_and_ignored_columns(read):
    text = "ID,sampleId,shop_id,acid,remark,label\n1,s7,4,0.5,ok,x\n2,s9,4,0.75,,y\n"
    table = read(text, ignore=["remark"])
    assert table.identifiers == ["ID", "sampleId"]
    assert table.features.tolist() == [[4, 0.5], [4, 0.75]]
