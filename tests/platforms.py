"""Stand-ins that read our exports and write reports as each LMS does, following its source code."""

import html
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
from hypothesis import strategies as st

FIELD = re.compile(r"\{(\d+):NUMERICAL:=([-\d.]+):([\d.e-]+)~%0%(-9+):0\}")
HEADERS = {
    "en": "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00,Question #,Response #",
    "ja": "姓,名,メールアドレス,ステータス,開始日時,受験完了,継続時間,評点/10.00,問題 #,解答 #,正解 #",
    "de": "Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,Bewertung/10;00,Frage #,Antwort #",
    "eu": "Abizena,Izena,Helbidea,Egoera,Hasiera,Amaiera,Iraupena,Kalifikazioa/10;00,#. galdera,#. erantzuna",
}
LABELS = ["part #:", "パート #:", "Teil #:", "partie # :", "#. zatia:", "子问题 #："]


def boxes(answers):
    return [x for problem in answers for value in problem.values() for x in np.ravel(value).tolist()]


def questions(path, kind):
    return [q for q in ElementTree.parse(path).getroot() if q.get("type") == kind]


def cloze_mark(question, typed):
    fields = FIELD.findall(question.findtext("questiontext/text"))
    earned = [int(w) * (abs(x - float(key)) <= float(tol)) for (w, key, tol, _), x in zip(fields, typed, strict=True)]
    return sum(earned) / sum(int(field[0]) for field in fields)


def question_summary(question):
    return html.unescape(re.sub("<[^>]*>", "", FIELD.sub("_____", question.findtext("questiontext/text")))).replace(
        "\n", "   "
    )


def cloze_cell(typed, label=LABELS[0]):
    return "; ".join(f"{label.replace('#', str(n))} {text}" for n, text in enumerate(typed, 1)).strip()


def responses(attempts, lang="en"):
    """A Responses report from (student, question text, response), with an essay question before ours."""
    columns = [cell.replace(";", ",") for cell in HEADERS[lang].split(",")]
    extra = ["-"] * (len(columns) - 10)
    rows = [columns[:8] + [cell.replace("#", slot) for slot in "12" for cell in columns[8:]]]
    for who, text, cell in attempts:
        times = ["1 May 2026  9:45 AM", "1 May 2026  9:53 AM", "8 mins"]
        rows.append(
            [
                who,
                "Student",
                f"{who}@example.org",
                "Finished",
                *times,
                "-",
                "Why?",
                "part 1: x",
                *extra,
                text,
                cell,
                *extra,
            ]
        )
    return rows


def canvas_items(path):
    """The package's quiz, by way of its manifest, with the namespaces removed."""
    with zipfile.ZipFile(path) as archive:
        trees = {
            n: ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(n))) for n in archive.namelist()
        }
    manifest = trees["imsmanifest.xml"]
    assert {file.get("href") for file in manifest.iter("file")} == set(trees) - {"imsmanifest.xml"}
    assert manifest.find(".//dependency").get("identifierref") in [
        r.get("identifier") for r in manifest.iter("resource")
    ]
    group = trees[manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")].find(
        "assessment/section/section"
    )
    assert group.findtext(".//selection_number") == "1"
    return group.findall("item")


def accepted(item):
    return [
        [label.findtext(".//mattext") for label in blank.iter("response_label")] for blank in item.iter("response_lid")
    ]


def student_analysis(attempts):
    """From (student number, item, typed), with a pair of columns for each question that was drawn."""
    items = list(dict.fromkeys(item for _, item, _ in attempts))
    pairs = [[f"{n}: {re.sub('<[^>]*>', '', item.findtext('.//mattext'))}", "5.0"] for n, item in enumerate(items, 70)]
    fixed = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]
    rows = [[*fixed, "9: Why?", "1.0", *(cell for pair in pairs for cell in pair), "n correct", "n incorrect", "score"]]
    for n, drawn, typed in attempts:
        cell = ",".join(str(x).replace(",", r"\,") for x in typed)
        cells = [c for item in items for c in ([cell, "0.0"] if item is drawn else ["", ""])]
        rows.append(
            [
                f"Student {n}",
                500 + n,
                f"{n:05}",
                "A",
                1,
                "",
                "2026-05-01 09:53:00 UTC",
                1,
                "a,b",
                "1.0",
                *cells,
                0,
                1,
                "1.0",
            ]
        )
    return rows


WORKSHEETS = {
    "en": (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"',
        '"Participant {}","{}",{},"Submitted for grading -  - ",,100.00,Yes,"Friday, 1 May 2026, 6:40 AM",-,',
    ),
    "ja": (
        "ID,フルネーム,メールアドレス,ステータス,評点,最大評点,評定は変更可能です,"
        "最終更新日時 (提出),最終更新日時 (評定),コメント",
        '参加者{},"{}",{},提出なし,,100.00,Yes,-,-,',
    ),
    "unknown": (
        "Aa,Bb,Cc,Dd,Group,Ee,Ff,Gg,Hh,Online text,Ii,Jj",
        'Kk/ll{},"{}",{},Mm,2,,"100,00",Nn,"1. Mai 2026, 06:40",Hello,-,',
    ),
}


def grading_worksheet(numbers, lang="en"):
    """An Assignment's offline grading worksheet, from each student's last name and participant number."""
    header, row = WORKSHEETS[lang]
    rows = (row.format(n, f"Student {name}", f"{name.lower()}@example.org") for name, n in numbers.items())
    return "\ufeff" + "".join(f"{line}\n" for line in (header, *rows))


def damaged(data, draw):
    """A file with a few bytes lost, added or changed."""
    for _ in range(draw(st.integers(1, 4))):
        at, cut = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 0, 1, 3, 20]))
        noise = st.sampled_from([b'"', b",", b"\n", b"[", b"]", b"null", b"{}", b";", b"\\ud800", b"-", b"9", b""])
        data = data[:at] + draw(noise | st.binary(max_size=3)) + data[at + cut :]
    return data
