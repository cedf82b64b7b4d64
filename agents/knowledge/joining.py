"""The data's answer and the documents' answer as one. Where one side has none, a note says why."""

from agents.answers import Answer, Error, Status
from agents.explaining.form import Explanation
from metadata.language import gettext as _
from metadata.language import sentences
from metadata.problems import Code

_FROM_DOCUMENTS = ("citations", "from_documents", "is_worded")


def joined(data: Answer, documents: Answer) -> Answer:
    if documents.status is not Status.ANSWERED:
        if data.status is not Status.ANSWERED:
            return data.but(text=sentences([documents.text, data.text]))
        notes = (*data.notes, documents.text)
        text = sentences([data.text, documents.text])
        return data.but(text=text, notes=notes, error=documents.error)
    if data.status is Status.ANSWERED:
        summary, notes = data.summary, data.notes
        answer = data.model_copy(update={key: getattr(documents, key) for key in _FROM_DOCUMENTS})
    else:
        summary = _("I could not get the figures, so only the rest of the question is answered here.")
        notes = (data.text.removesuffix(_("You could ask:")).strip(),)
        error = data.error or Error(code=Code.UNANSWERABLE, message=notes[0])
        # As `answered`, the missing rows would pass for an empty result. The note was made under the source's access.
        answer = documents.but(status=data.status, source=data.source, error=error, options=data.options)
    notes = (*notes, *documents.notes)
    text = "\n\n".join(filter(None, [summary, documents.from_documents, sentences(notes)]))
    return answer.but(text=text, notes=notes, explanation=_explanations(data, documents))


def with_notes(answer: Answer, *added: str) -> Answer:
    notes = (*answer.notes, *added)
    return answer.but(text=f"{answer.summary}\n\n{sentences(notes)}", notes=notes)


def _explanations(data: Answer, documents: Answer) -> Explanation | None:
    """The documents' side has one where it quotes an outside server."""
    if data.explanation and documents.explanation:
        return data.explanation.but(sections=(*data.explanation.sections, *documents.explanation.sections))
    return data.explanation or documents.explanation
