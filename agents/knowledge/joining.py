"""The data's answer and the documents' answer as one. Where one side has none, a note says why."""

from agents.answers import Answer, Error, Status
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
        summary = _("I could not get the figures, so only the documents answer here.")
        notes = (data.text.removesuffix(_("You could ask:")).strip(),)
        # Without an error, a program would take the missing rows for an empty result.
        error = data.error or Error(code=Code.UNANSWERABLE, message=notes[0])
        # The note was made under the source's access.
        answer = documents.but(source=data.source, error=error, options=data.options)
    notes = (*notes, *documents.notes)
    text = "\n\n".join(filter(None, [summary, documents.from_documents, sentences(notes)]))
    return answer.but(text=text, notes=notes)


def with_note(documents: Answer, note: str) -> Answer:
    return documents.but(text=f"{documents.text}\n\n{note}", notes=(note,))
