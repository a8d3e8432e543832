"""Time drawing a problem of each template, with its HTML sheet and solution."""

import time

import quizgen
from quizgen.pages.sheets import Sheet

DRAWS = 300


def main() -> None:
    milliseconds = {}
    for template in quizgen.list_templates():
        quizgen.preview(template.id, draws=5)
        start = time.process_time()
        for problem in quizgen.preview(template.id, draws=DRAWS):
            sheet = Sheet("Title", "", "s1", "", "s1", (problem,))
            for solution in (False, True):
                sheet.files("html", solution=solution)
        milliseconds[template.id] = (time.process_time() - start) / DRAWS * 1000
    for id, taken in sorted(milliseconds.items(), key=lambda item: item[1]):
        print(f"{id:22} {taken:5.1f} ms")


if __name__ == "__main__":
    main()
