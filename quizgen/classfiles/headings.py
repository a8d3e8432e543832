"""The headings under which spreadsheets and LMSs put a student's identifiers and name."""

import re
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["id", "login", "email", "lms_id", "name", "first", "last"]

# Within a role, earlier headings are preferred.
_HEADINGS: dict[Role, tuple[str, ...]] = {
    "id": (
        *("sisuserid", "orgdefinedid", "studentid", "idnumber", "studentnumber", "studentno"),
        *("matriculationnumber", "registrationnumber", "candidatenumber", "userid", "id", "student"),
    ),
    "login": ("sisloginid", "username", "login", "loginid", "netid"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "name": ("name", "fullname", "studentname"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings}


def squeezed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def is_student_heading(heading: str) -> bool:
    return squeezed(heading) in _ROLES


def student_columns(header: list[str]) -> dict[Role, list[int]]:
    """The columns that play each role, best first."""
    names = [squeezed(heading) for heading in header]
    columns: dict[Role, list[int]] = {
        role: [i for heading in headings for i, name in enumerate(names) if name == heading]
        for role, headings in _HEADINGS.items()
    }
    columns["lms_id"] = []

    def recast(heading: str, role: Role) -> None:
        if heading in names:
            columns["id"].remove(names.index(heading))
            columns[role].append(names.index(heading))

    if "sisloginid" in names:  # Canvas
        recast("id", "lms_id")
        recast("student", "name")
    elif len(columns["id"]) > 1 or ((columns["login"] or columns["email"]) and not columns["name"]):
        recast("student", "name")
    return columns
