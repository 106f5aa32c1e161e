import numpy as np
import pytest

pytest.importorskip("pandas")

import pandas as pd

from theory import InputError
from theory.experiments.data.examples import Role
from theory.experiments.data.table import read_table

CLEAN = "a,b,label\n1.5,-2,café\n0.25,1400.5,thé\n"
DOZEN = "a,label\n" + "".join(f"{i}.5,x\n" for i in range(12))


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(encoding))
        return read_table(path, label="label", **options)

    return read


@pytest.fixture
def birds():
    """Sixty rows with a column of each type, and gaps."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "mass": np.where(rng.random(60) < 0.1, np.nan, rng.uniform(900, 1100, 60).round(2)),
            "island": rng.choice(["Biscoe", "Dream", "Île Ronde", None], 60),
            "ringed": rng.random(60) < 0.5,
            "seen": pd.Timestamp("2009-11-01") + pd.to_timedelta(rng.integers(90, size=60), "D"),
            "label": rng.choice(["Adélie", "Gentoo"], 60),
        }
    )


def numbers(table):
    return np.transpose(table.columns[Role.NUMBERS]).tolist()


def roles(table):
    return {use.name: use.role for use in table.provenance.uses}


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
    assert numbers(table) == [[1.5, -2], [0.25, 1400.5]]
    assert table.labels == ["café", "thé"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Title\n{DOZEN}l2.5,x\n", r"row 13 \(line 15\), column 'a': 'l2.5' is no finite number"),
        (f"{DOZEN}1e999,x\n", "row 13 .* --ignore 'a'"),
        ("a,label\n01/02/2024,x\n03/04/2024,y\n", "may be 01 February or 02 January"),
        ("a,label\n1,\n2,NA\n", "is no label, and no other row has one"),
        ('a,label\n1,"x\n2,y\n', "Is a quote left open"),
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
    assert numbers(read("a;label\n1.234;x\n7;y\n", decimal=decimal)) == [[value], [7]]


def test_each_type_of_column_becomes_features(read, birds):
    table = read(birds.to_csv(index=False))
    assert roles(table) == {
        "mass": Role.NUMBERS,
        "island": Role.CATEGORIES,
        "ringed": Role.TRUTHS,
        "seen": Role.DATES,
    }
    assert table.provenance.uses[0].remark == f"{birds.mass.isna().sum()} missing"
    # Three measurements, a flag for the missing masses, and three islands or none.
    assert table.features().shape == (60, 3 + 1 + 4)
    assert np.isfinite(table.features()).all()


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "float_format": "%.4f"},
        {"sep": "\t", "date_format": "%m/%d/%Y", "na_rep": "#N/A"},
        {"date_format": "%d-%b-%y", "na_rep": "NA", "quoting": 1},
        {"date_format": "%B %d, %Y", "na_rep": "?", "index": True},
        {
            "date_format": "%Y-%m-%d %H:%M:%S",
            "columns": ["label", "seen", "ringed", "island", "mass"],
        },
    ],
    ids=["German", "American", "R", "in words", "reordered"],
)
@pytest.mark.parametrize("truths", [("TRUE", "FALSE"), ("WAHR", "FALSCH"), ("yes", "No"), (1, 0)])
def test_no_way_of_saving_changes_a_feature(read, birds, options, truths):
    clean = read(birds.to_csv(index=False)).features()
    respelled = birds.assign(ringed=np.where(birds.ringed, *truths))
    respelled.loc[::2, "island"] = birds.island.str.upper()
    saved = read(respelled.to_csv(**{"index": False} | options))
    np.testing.assert_array_equal(saved.features(), clean)


def test_nor_do_units_lost_date_formats_or_slips_in_typing_a_category(read, birds):
    typed = birds.assign(
        mass=birds.mass.map("{:.2f} g".format, na_action="ignore"),
        seen=(birds.seen - pd.Timestamp("2010-01-01")).dt.days + 40179,
    )
    typed.loc[::2, "island"] = birds.island.replace({"Dream": "Dream.", "Biscoe": "Ｂｉｓｃｏｅ"})
    np.testing.assert_array_equal(read(typed.to_csv()).features(), read(birds.to_csv()).features())


def test_numbers_in_different_units_are_not_taken_for_the_same(read):
    assert roles(read("a,label\n5 g,x\n7 kg,y\n")) == {"a": Role.CATEGORIES}


def test_a_workbook_gives_what_its_csv_gives(read, birds, tmp_path):
    with pd.ExcelWriter(tmp_path / "birds.xlsx") as book:
        pd.DataFrame({"Notes": ["Weighed at dawn"]}).to_excel(book, sheet_name="About")
        birds.to_excel(book, sheet_name="Birds", index=False, startrow=2, startcol=1)
    table, clean = read_table(tmp_path / "birds.xlsx", label="label"), read(birds.to_csv())
    np.testing.assert_array_equal(table.features(), clean.features())
    assert table.labels == clean.labels


def test_a_workbook_with_two_tables_or_none_is_refused(birds, tmp_path):
    path = tmp_path / "birds.xlsx"
    with pd.ExcelWriter(path) as book:
        for year in ("2008", "2009"):
            birds.to_excel(book, sheet_name=year)
    with pytest.raises(InputError, match="the sheets '2008', '2009' each have"):
        read_table(path, label="label")
    path.write_text(CLEAN)
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_table(path, label="label")


def test_rows_without_a_label_are_left_out_and_the_rest_keep_their_numbers(read):
    table = read("a,label\n1,x\n2,\n3,y\nSource: our own survey\n")
    assert (table.provenance.rows, table.provenance.unlabelled) == ((1, 3), (2, 4))
    assert numbers(table) == [[1], [3]]


def test_leaves_out_named_identifiers_and_ignored_columns(read):
    text = "ID,sampleId,shop_id,acid,remark,label\n1,s7,4,0.5,ok,x\n2,s9,4,0.75,,y\n3,s2,5,1,,y\n"
    table = read(text, ignore=["remark"])
    assert table.provenance.identifiers == {"ID": ("1", "2", "3"), "sampleId": ("s7", "s9", "s2")}
    assert numbers(table) == [[4, 0.5], [4, 0.75], [5, 1]]


@pytest.mark.parametrize(
    ("values", "role"),
    [
        (range(1, 61), Role.IDENTIFIER),
        ([*range(1, 31)] * 2, Role.IDENTIFIER),
        ([9000 - i**2 for i in range(60)], Role.IDENTIFIER),
        (np.random.default_rng(0).permutation(60), Role.IDENTIFIER),
        ([f"N{i}A" for i in range(60)], Role.IDENTIFIER),
        (np.random.default_rng(0).integers(18, 90, 60), Role.NUMBERS),
        (np.random.default_rng(0).integers(10**5, size=60), Role.NUMBERS),
        (np.sort(np.random.default_rng(0).random(60)), Role.NUMBERS),
        (np.repeat([2007, 2008, 2009], 20), Role.NUMBERS),
        ([f"seen near nest {i}" for i in range(60)], Role.TEXT),
    ],
    ids=[
        *("running", "restarting", "with gaps", "shuffled", "codes"),
        *("ages", "incomes", "sorted lengths", "years", "remarks"),
    ],
)
def test_an_identifier_is_known_by_its_values(read, birds, values, role):
    text = birds.assign(patient=values).to_csv(index=False)
    assert roles(read(text))["patient"] is role
    assert roles(read(text, use=["Patient"]))["patient"].is_feature


def test_a_column_that_repeats_the_label_is_left_out(read, birds):
    table = read(birds.assign(code=birds.label.str.len() + birds.label.eq("Gentoo")).to_csv())
    assert table.provenance.uses[-1] == ("code", Role.UNUSED, "for repeating the label")


def test_a_model_of_text_reads_only_text(read, birds):
    birds["remark"] = [f"seen near nest {i}" for i in range(60)]
    assert read(birds.to_csv(), only_text=True).texts() == birds.remark.tolist()
    named = read(birds.to_csv(), only_text=True, text=["island"])
    assert named.texts() == birds.island.fillna("").tolist()
    with pytest.raises(InputError, match="Name one with --text"):
        read(birds.drop(columns="remark").to_csv(), only_text=True)


def test_a_minus_may_come_last(read):
    assert numbers(read("a,label\n1.5-,x\n2,y\n")) == [[-1.5], [2]]
