"""The bulk downloads of course systems, and the rosters that they export."""

import pytest

from hadoop_lab.check import roster, submissions
from hadoop_lab.errors import MisuseError
from tests.check.test_submissions import hand_in, zipped

JOB = b"pipes.run_task(factory)"
LAYOUTS = {
    "Moodle": (
        [
            "Zoë Student_71_assignsubmission_file/mapper.py",
            "Zoë Student_71_assignsubmission_file/reducer.py",
            "Zoë Student_71_assignsubmission_onlinetext/onlinetext.html",
            "Same Name_73_assignsubmission_file_/job.py",
        ],
        "Identifier,Full name,Email address,Status\nParticipant 71,Zoë Student,s1@example.edu,\n"
        "Participant 72,Same Name,s2@example.edu,\nParticipant 73,Same Name,s3@example.edu,\n",
    ),
    "Moodle without folders": (
        [
            "Zoë Student_71_assignsubmission_file_mapper.py",
            "Zoë Student_71_assignsubmission_file_reducer.py",
            "Third Student_73_assignsubmission_file_job.py",
        ],
        "\ufeffMy class;;\r\n\r\nFirst name;Last name;ID number\r\nZoe;Student;73\r\n"
        "Second;Student;71\r\nThird;Student;72\r\n;;\r\n",
    ),
    "Canvas": (
        [
            "studentzoë_LATE_4071_90001_mapper-1.py",
            "studentzoë_LATE_4071_90002_reducer.py",
            "namesame_4073_90003_job.py",
        ],
        "Student,ID,SIS Login ID,Section,Lab (5)\n    Points Possible,,,,10\n"
        '"Student, Zoë",4071,s1,A,\n"Name, Same",4072,s2,A,\n"Name, Same",4073,s3,A,\n'
        '"Student, Test",4999,x,A,\n',
    ),
    "GitHub Classroom": (
        [
            "lab-3-submissions/lab-3-student-1/src/job.py",
            "lab-3-submissions/lab-3-student-1/.git/HEAD",
            "lab-3-submissions/lab-3-student-10/job.py",
        ],
        '"identifier","github_username","github_id","name"\n'
        '"s1","student-1","1",""\n"s2","","",""\n"s3","Student-10","3",""\n',
    ),
    "named by hand": (["hw1_s1001.py", "S1003 final.zip"], "s1001\ns100\ns1003\n"),
}


@pytest.mark.parametrize("is_zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_one_row_with_their_own_files(tmp_path, layout, is_zipped):
    names, listed = LAYOUTS[layout]
    files = {name: b"pass" if "er" in name[-8:] else JOB for name in names}
    named = hand_in(tmp_path / "class", files)
    if is_zipped:
        named = hand_in(tmp_path, {"class.zip": zipped(files)}) / "class.zip"
    (tmp_path / "roster.csv").write_bytes(listed.encode())
    (scratch := tmp_path / "scratch").mkdir()
    found = submissions.listed(named, [], scratch)
    first, second, third = roster.rows(found, roster.read(tmp_path / "roster.csv"))
    assert second.submission is None
    assert any(part in names[0] for part in first.submission.name.split("/"))
    assert third.submission.name in names[-1] and not third.note
    if layout in ("Canvas", "Moodle without folders"):
        assert sorted(first.submission.parts) == ["mapper.py", "reducer.py"]
    assert first.note == "Late." * (layout == "Canvas")


def test_names_that_only_look_like_a_download_stay_apart(tmp_path):
    files = dict.fromkeys(["hw_1_2024_student-01.py", "hw_1_2024_student-02.py"], JOB)
    found = submissions.listed(hand_in(tmp_path / "class", files), [], tmp_path)
    assert [it.name for it in found] == list(files)


def test_a_doubtful_match_is_left_to_the_instructor(tmp_path):
    (tmp_path / "roster.csv").write_text("name,id\nSame Name,s01\nSame Name,s02\nOther,s03\n")
    files = dict.fromkeys(["Name Same.py", "s03.py", "s03 again.py", "visitor.py"], JOB)
    found = submissions.listed(hand_in(tmp_path / "class", files), [], tmp_path)
    rows = roster.rows(found, roster.read(tmp_path / "roster.csv"))
    assert [(it.student.id, it.submission and it.submission.name, it.note) for it in rows] == [
        ("s01", None, ""),
        ("s02", None, ""),
        ("s03", "s03 again.py", "One of 2 submissions of this student."),
        ("s03", "s03.py", "One of 2 submissions of this student."),
        ("", "Name Same.py", "It could be of Same Name (s01) or Same Name (s02)."),
        ("", "visitor.py", "Not on the roster."),
    ]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("name\nZoë\n".encode("utf-16"), "not UTF-8"),
        ("name\nZoë\n".encode("cp1252"), "not UTF-8"),
        (b"Vorname,Nachname\na,b\n", "no column of students"),
        (b"name,id\n", "lists no student"),
    ],
)
def test_a_roster_that_cannot_be_read_says_why(tmp_path, content, reason):
    with pytest.raises(MisuseError, match=reason):
        roster.read(hand_in(tmp_path, {"roster.csv": content}) / "roster.csv")
