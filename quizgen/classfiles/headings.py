"""The headings under which spreadsheets, forms and LMSs put a student's identifiers, name and time of submission."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from quizgen.classfiles.grid import words

Role: TypeAlias = Literal["id", "login", "email", "lms_id", "name", "first", "last", "time"]
IDENTIFYING: tuple[Role, ...] = ("id", "login", "email", "lms_id")

# As `squeezed` leaves them; within a role, earlier ones are preferred. Moodle and forms follow the user's language.
_HEADINGS: dict[Role, str] = {
    "id": """sisuserid sisid orgdefinedid studentid studentidnumber idnumber studentnumber studentno studentnum
        matriculationnumber matricnumber matricno registrationnumber candidatenumber rollnumber rollno sid
        matrikelnummer matrikelnr idnummer studentnummer numerodidentification numeroetudiant numerodeid
        numerodeidentificacao matricula matricola userid id student integrationid""",
    "login": """sisloginid username studentusername login loginid loginname netid anmeldename benutzername
        nomdutilisateur nombredeusuario gebruikersnaam""",
    "email": """email emailaddress studentemail studentemailaddress mail emailadresse emailadres courriel
        adressedecourriel adresseemail adressedemessagerie correo correoelectronico direcciondecorreo
        direcciondecorreoelectronico enderecodeemail indirizzoemail""",
    "lms_id": "canvasid canvasuserid",
    "name": "name fullname studentname nomcomplet nombrecompleto nomecompleto vollstandigername naam volledigenaam",
    "first": "firstname firstnames givenname givennames forename vorname prenom nombre nome voornaam",
    "last": "lastname surname familyname nachname nomdefamille nom apellidos apellido sobrenome cognome achternaam",
    "time": """lastmodifiedtime completiontime timestamp submittedat submittedon submissiontime timesubmitted
        submissiondate datesubmitted zeitstempel horodateur marcatemporal carimbodedatahora tijdstempel
        informazionicronologiche""",
}
RANKS = {heading: (role, rank) for role, headings in _HEADINGS.items() for rank, heading in enumerate(headings.split())}

# Only these words are passed over, so "What is your e-mail?" is the student's and "Tutor's e-mail" is not.
_QUESTION = re.compile(
    r"^(?:\d+ )?(?:please )?(?:what is |what s |enter |type |write |give |provide )?(?:in )?(?:your |my )?"
    r"(?:\d+ digit )?(?:(?:university|college|school|campus|institutional) )?|(?: here| below| please)+$"
)
_ASIDE = re.compile(r"\s\(.*|[?\n].*|[.,:]\s+(?:e\.g|for example|as |it ).*", re.DOTALL | re.IGNORECASE)


def squeezed(heading: str) -> str:
    return "".join(words(heading))


@lru_cache(maxsize=4096)
def plain_heading(heading: str) -> str:
    """The squeezed heading, without the rest of a form's question: "Your student ID (6 digits)" is "studentid"."""
    if (whole := squeezed(heading)) in RANKS:
        return whole
    asked = _QUESTION.sub("", " ".join(words(_ASIDE.sub("", heading)))).replace(" ", "")
    return asked if asked in RANKS else whole


def heading_weight(heading: str, id_column: str | None = None) -> int:
    """Identifiers count for more than names, which a title above the table may also have."""
    if id_column and (heading == id_column.strip() or words(heading) == words(id_column) != []):
        return 4
    role, _ = RANKS.get(plain_heading(heading), (None, 0))
    return 0 if role is None else 2 if role in IDENTIFYING else 1
