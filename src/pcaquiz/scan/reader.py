"""Reading scans into the inbox. The libraries that it takes are optional, and are imported with the first scan."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pcaquiz.collect.inbox import Inbox, Submission
from pcaquiz.errors import Fault
from pcaquiz.quiz.people import Person

if TYPE_CHECKING:
    from pcaquiz.scan.handwriting import Handwriting
    from pcaquiz.scan.page import Page

_EXTRA = ("cv2", "huggingface_hub", "onnxruntime", "PIL", "zxingcpp")


class Scans:
    """`model` is the handwriting model's file or folder. Without it, the model is downloaded once."""

    def __init__(self, inbox: Inbox, model: Path | None = None) -> None:
        self.inbox, self.model = inbox, model
        self.sheets = {sheet.sheet: sheet for sheet in inbox.key.sheets}

    @cached_property
    def _handwriting(self) -> "Handwriting":
        from pcaquiz.scan.handwriting import Handwriting

        return Handwriting(self.model)

    def read(self, source: str, file: IO[bytes]) -> None:
        """Each page of a PDF, JPEG or PNG becomes a submission or a rejection, unless it is blank."""
        if not all(map(find_spec, _EXTRA)):
            raise Fault("scan.not-installed")
        from pcaquiz.scan.page import find_page
        from pcaquiz.scan.pictures import pictures_in

        pictures, blank, washed_out = pictures_in(file), 0, 0
        for number, picture in pictures.items():
            place = self.inbox.key.words("scan.page", source=source, number=number) if number else source
            try:
                if page := find_page(picture()):
                    self.inbox.submissions.append(self._submission(place, page))
                    washed_out += not page.shows_pencil
                else:
                    blank += 1
            except Fault as fault:
                self.inbox.reject(place, fault)
        if blank == len(pictures):
            raise Fault("scan.all-blank")
        if washed_out:
            self.inbox.note(source, "scan.washed-out", count=washed_out)

    def _submission(self, place: str, page: "Page") -> Submission:
        from pcaquiz.scan.sheets import submission_of

        if page.sheet not in self.sheets:
            # Another quiz's page. Its code may yet choose the key, and otherwise gets it rejected.
            return Submission(place, page.sheet, Person(), [])
        return submission_of(place, page, self.sheets[page.sheet], lambda line: self._handwriting.read(line))
