import csv
import datetime
import logging
import random
import subprocess
import sys
import zipfile
import zlib

import docx
import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from alignment.text.sentences import split_sentences
from knowledge.errors import InputError, LimitError
from recognizer.documents import office, pdf, read_documents

JAPANESE_FONT = "HeiseiMin-W3"
PRICE_ROWS = [["プラン", "月額料金", "容量"], ["ライト", "1,200円", "10GB"], ["プロ", "3,800円", "100GB"]]
LONG_SENTENCE = (
    "契約者は、"
    + "、".join(f"第{number}項に定める書類" for number in range(1, 12))
    + "を提出してはならない。"
)

pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE_FONT))


def read_sentences(path, **options):
    """Return a mapping from each sentence of a file to its location and context."""
    (document,) = read_documents(path, **options)
    return {
        sentence.text: (document.get_location(sentence.span[0]), [outer.text for outer in sentence.context])
        for sentence in split_sentences(document.text)
    }


def create_paragraph(text, size=10, font=JAPANESE_FONT):
    word_wrap = "CJK" if font == JAPANESE_FONT else None
    style = ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.5 * size, spaceAfter=12, wordWrap=word_wrap
    )
    return Paragraph(text, style)


def create_table(rows, *, is_ruled=True, **options):
    style = [
        ("FONT", (0, 0), (-1, -1), JAPANESE_FONT),
        *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * is_ruled,
    ]
    return Table(rows, colWidths=100, style=style, **options)


def write_pdf(path, flowables, **options):
    def draw_margins(canvas, document):
        canvas.drawString(72, 810, "Acme Confidential")
        canvas.drawString(290, 30, f"- {document.page} -")

    SimpleDocTemplate(str(path), **options).build(
        flowables, onFirstPage=draw_margins, onLaterPages=draw_margins
    )
    return path


@pytest.mark.parametrize("is_ruled", [True, False])
def test_pdf_keeps_headings_tables_and_pages(tmp_path, is_ruled):
    flowables = [
        create_paragraph("利用規約", 18),
        create_paragraph(LONG_SENTENCE),
        PageBreak(),
        create_paragraph("料金表", 14),
        create_table(PRICE_ROWS, is_ruled=is_ruled),
        create_paragraph("初期費用は<strike>500円</strike>800円です。細胞は10<super>6</super>個です。"),
    ]
    sentences = read_sentences(write_pdf(tmp_path / "terms.pdf", flowables))
    assert sentences[LONG_SENTENCE] == ("page 1", ["利用規約"])
    assert sentences["プロの月額料金は3,800円。"] == ("page 2", ["利用規約", "料金表"])
    assert {"初期費用は800円です。", "細胞は10⁶個です。"} <= sentences.keys()


def test_pdf_joins_sentences_across_lines_and_pages(tmp_path):
    expected = [
        f"Customer {number} may not transfer the License to Northern Holdings Limited."
        for number in range(90)
    ]
    path = write_pdf(tmp_path / "long.pdf", [create_paragraph(" ".join(expected), font="Helvetica")])
    sentences = read_sentences(path)
    assert list(sentences) == ["Acme Confidential", *expected]
    assert sentences[expected[-1]][0] == "page 2"


def test_pdf_table_keeps_its_header_on_later_pages(tmp_path):
    rows = [["店舗", "席数", "駐車台数"], *([f"店{number}", f"{number}席", "8台"] for number in range(60))]
    for repeated_rows in (0, 1):
        sentences = read_sentences(
            write_pdf(tmp_path / "a.pdf", [create_table(rows, repeatRows=repeated_rows)])
        )
        assert sentences["店59の席数は59席。"][0] == "page 2"
        assert not any(sentence.startswith("店舗の") for sentence in sentences)


def test_pdf_columns_and_vertical_text_are_read_in_order(tmp_path):
    canvas = Canvas(str(tmp_path / "columns.pdf"))
    for x, lines in [
        (50, ["The northern office does not open", "on Sundays."]),
        (320, ["The southern office opens daily at", "9 in the morning."]),
    ]:
        for index, line in enumerate(lines):
            canvas.drawString(x, 700 - 14 * index, line)
    canvas.showPage()
    canvas.setFont(JAPANESE_FONT, 12)
    for index, character in enumerate("当館は毎週月曜日と年末年始の期間には一般の利用者に開館しない。"):
        canvas.drawString(500 - 20 * (index // 20), 700 - 12 * (index % 20), character)
    canvas.save()
    assert list(read_sentences(tmp_path / "columns.pdf")) == [
        "The northern office does not open on Sundays.",
        "The southern office opens daily at 9 in the morning.",
        "当館は毎週月曜日と年末年始の期間には一般の利用者に開館しない。",
    ]


def test_scanned_and_encrypted_pdfs_are_named_as_such(tmp_path, caplog):
    Image.new("L", (50, 50)).save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=r"scan\.pdf: .*scanned.*OCR"):
        read_documents(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=r"locked\.pdf: the PDF is encrypted"):
        read_documents(write_pdf(tmp_path / "locked.pdf", [create_paragraph("秘密だ。")], encrypt="password"))

    canvas = Canvas(str(tmp_path / "mixed.pdf"))
    canvas.drawString(50, 700, "The fee is $5.")
    canvas.showPage()
    canvas.drawInlineImage(Image.new("RGB", (50, 50)), 0, 0)
    canvas.save()
    with caplog.at_level(logging.WARNING):
        assert list(read_sentences(tmp_path / "mixed.pdf")) == ["The fee is $5."]
    assert "scanned pages without text: 2" in caplog.text


def test_word_keeps_headings_lists_and_tables(tmp_path):
    document = docx.Document()
    document.add_paragraph("A&B社の<規約>です。")
    document.add_heading("料金", 1)
    paragraph = document.add_paragraph("初期費用は")
    paragraph.add_run("500円").font.strike = True
    paragraph.add_run("800円です。")
    table = document.add_table(3, 3)
    for row, texts in zip(table.rows, PRICE_ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_heading("解約", 1)
    document.add_paragraph("違約金はない", "List Bullet")
    document.save(tmp_path / "terms.docx")
    sentences = read_sentences(tmp_path / "terms.docx")
    assert sentences["A&B社の<規約>です。"] == ("paragraph 1", [])
    assert (
        sentences["初期費用は800円です。"] == sentences["プロの容量は100GB。"] == ("section 料金", ["料金"])
    )
    assert sentences["違約金はない"] == ("section 解約", ["解約"])


def test_workbook_values_are_read_as_displayed(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Prices"
    sheet.append([None, "Price list"])
    sheet.append(
        [None, "Plan", "Fee", "Discount", "Start date", "Phone support", "Margin", "Old fee", "Budget"]
    )
    sheet.append([None, "Basic", 1200.5, 0.1, datetime.date(2025, 4, 1), False, "#REF!", 900, 2_500_000])
    sheet["C3"].number_format = '"$"#,##0.00_);[Red]("$"#,##0.00)'
    sheet["D3"].number_format = "0%"
    sheet["H3"].font = Font(strike=True)
    sheet["I3"].number_format = '0.0,," million"'
    hidden = workbook.create_sheet("Draft")
    hidden.append(["The fee is waived."])
    hidden.sheet_state = "hidden"
    workbook.save(tmp_path / "prices.xlsx")
    sentences = read_sentences(tmp_path / "prices.xlsx")
    assert list(sentences)[3:] == [
        "The fee of Basic is $1,200.50.",
        "The discount of Basic is 10%.",
        "The start date of Basic is 2025-04-01.",
        "Basic does not have phone support.",
        "The budget of Basic is 2.5 million.",
    ]
    assert sentences["The discount of Basic is 10%."] == ("sheet Prices, row 3", ["Prices", "Price list"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"schemas.openxmlformats.org/spreadsheetml/2006/", b"purl.oclc.org/ooxml/spreadsheetml/"),
        (b"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/"),
        (b"</fills>", b"<fill/></fills>"),
    ],
)
def test_strict_workbook_and_empty_fill_are_read(tmp_path, old, new):
    workbook, chart = openpyxl.Workbook(), BarChart()
    for row in PRICE_ROWS:
        workbook.active.append(row)
    chart.add_data(Reference(workbook.active, 1, 1, 1, 2))
    workbook.create_chartsheet("Chart").add_chart(chart)
    workbook.save(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as source, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    assert "プロの容量は100GB。" in read_sentences(tmp_path / "b.xlsx")


def test_quoted_cells_never_merge_or_split_csv_rows(tmp_path):
    generator, fragments = random.Random(0), ['"', ",", ";", "\t", "|", "\n", "\r\n", "a", "円", " "]
    for _ in range(200):
        rows = [[f"key{i}", "x" + "".join(generator.choices(fragments, k=3))] for i in range(3)]
        with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=generator.choice(",;")).writerows([["Item", "Note"], *rows])
        assert read_documents(tmp_path / "a.csv")[0].text.count("\n| key") == 3, rows


def test_workbook_merged_headers_apply_to_each_column(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [
        ["店舗", "2024年", None, "2025年"],
        [None, "売上", "利益", "売上", "利益"],
        ["北店", 10, 2, 12, 3],
    ]:
        workbook.active.append(row)
    for cells in ("A1:A2", "B1:C1", "D1:E1"):
        workbook.active.merge_cells(cells)
    workbook.save(tmp_path / "sales.xlsx")
    assert {"北店の2024年利益は2。", "北店の2025年利益は3。"} <= read_sentences(
        tmp_path / "sales.xlsx"
    ).keys()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.md", "# 案内\n\n参加費は900円です。\n", "参加費は900円です。"),
        ("a.log", "案内です。\n\n参加費は900円です。", "参加費は900円です。"),
        (
            "a.HTML",
            "<h1>案内</h1>\n<script>無料だ。</script>\n<p>参加費は\n900円です。</p>",
            "参加費は900円です。",
        ),
        ("a.json", '{\n"名前": "講座",\n"参加費": "900円"}', "講座の参加費は900円。"),
        ("a.csv", '講座,参加費\n初級,500円\n上級,"1,900円"\n', "上級の参加費は1,900円。"),
    ],
)
def test_text_formats_are_located_by_line(tmp_path, newline, name, content, expected):
    (tmp_path / name).write_bytes(content.replace("\n", newline).encode("euc_jp"))
    assert read_sentences(tmp_path / name, encoding="euc_jp")[expected][0] == "line 3"


@pytest.mark.parametrize(
    "content",
    [
        'Item,Price\n"Long bolt,$3\nNut,$1.50\n',
        "Item;Price\nBolt;$3\nNut;$1.50\n",
        f"Item,Price\nBolt,{'very ' * 30_000}\nNut,$1.50\n",
    ],
    ids=["stray quote", "semicolons", "long cell"],
)
def test_irregular_csv_loses_no_row(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    assert read_sentences(tmp_path / "a.csv")["The price of Nut is $1.50."][0] == "line 3"


def test_directory_is_read_recursively_without_hidden_files(tmp_path, caplog):
    names = ["b.txt", "a/c.md", ".git/d.txt", ".e.md", "~$f.docx", "logo.png"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    with caplog.at_level(logging.WARNING):
        assert [document.text for document in read_documents(tmp_path)] == ["a/c.md", "b.txt"]
    assert "logo.png" in caplog.text
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no file with a supported suffix"):
        read_documents(tmp_path / "empty")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"not a PDF", "invalid .pdf file"),
        ("a.docx", b"", "invalid .docx file: BadZipFile"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1", "encrypted"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .docx"),
        ("missing.pdf", None, "cannot read the file"),
    ],
)
def test_unreadable_file_error_names_file_and_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as error:
        read_documents(tmp_path / name)
    assert name in str(error.value)


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MAX_XML_SIZE", 100_000)
    monkeypatch.setattr(pdf, "MAX_STREAM_SIZE", 100_000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 100_001)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\nstream\n" + zlib.compress(b" " * 100_001) + b"endstream")
    (tmp_path / "a.txt").write_text("a" * 1_000_001)
    for name, message in [
        ("a.docx", "100,001 bytes"),
        ("a.pdf", "100,000 bytes"),
        ("a.txt", "1,000,000 char"),
    ]:
        with pytest.raises(LimitError, match=message):
            read_documents(tmp_path / name)


def test_format_libraries_are_imported_lazily():
    program = (
        "import sys, recognizer.documents; print({'pdfplumber', 'mammoth', 'openpyxl'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
