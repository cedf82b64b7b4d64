"""Measure the search over documents, from `load_folder` to `search_documents`.

    python -m benchmarks documents FOLDER [--off-topic EN.jsonl ZH.jsonl] [--models http://127.0.0.1:8731/v1]

FOLDER holds XQuAD as passages.{en,zh}.jsonl (id, title, text) and questions.{en,zh}.jsonl (question, passage_id).
Off-topic files hold a `question` on each line. `benchmarks/local_models.py` serves the models.
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.stage import scratch_home, start_django

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def lines(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def route(url: str, **models: str) -> None:
    from agents.models import ModelEndpoint, ModelRoute
    from agents.releases.drafts import draft_parts
    from evaluation.publishing import publish

    endpoint, _new = ModelEndpoint.objects.get_or_create(name="local", url=url)
    ModelRoute.objects.all().delete()
    for role, model in models.items():
        ModelRoute.objects.create(role=role, endpoint=endpoint, model=model, timeout=600)
    publish(parts=draft_parts(["routes"]))


class Library:
    """Each passage is a Markdown file under its article's title. Each article has a reader who may see all but it."""

    def __init__(self, passages: list[dict[str, str]]) -> None:
        from django.contrib.auth.models import Group, User

        from agents.documents.access import Readers
        from agents.documents.folders import open_folder
        from agents.documents.loading import load_folder
        from agents.models import Document

        for model in (Document, User, Group):
            model.objects.all().delete()
        self.articles = {passage["id"]: passage["title"] for passage in passages}
        groups = {title: Group.objects.create(name=title) for title in dict.fromkeys(self.articles.values())}
        with tempfile.TemporaryDirectory() as folder:
            for passage in passages:
                file = Path(folder, f"{passage['id']}.md")
                file.write_text(f"# {passage['title'].replace('_', ' ')}\n\n{passage['text']}\n", "utf-8")
                load_folder(open_folder(file), Readers([groups[passage["title"]]]))
        self.ids = {document.pk: document.name.removesuffix(".md") for document in Document.objects.all()}
        self.readers = {title: User.objects.create_user(f"without {title}") for title in [*groups, ""]}
        for hidden, user in self.readers.items():
            user.groups.set(group for title, group in groups.items() if title != hidden)

    def search(self, question: str, without: str = "") -> dict[str, bool]:
        """The passages that were found, best first, and whether each is a firm match."""
        from agents.documents.searching import search_documents
        from agents.gateway import Gateway
        from agents.releases.current import published
        from agents.tools import ToolContext

        release = published()
        context = ToolContext(self.readers[without], release, gateway=Gateway(None, release))  # with no token budget
        return {self.ids[found.document_id]: not found.is_weak for found in search_documents(context, question)}

    def recall(self, questions: list[dict[str, str]]) -> str:
        found = [(each["passage_id"], self.search(each["question"])) for each in questions]
        first, three = [right in list(ids)[:1] for right, ids in found], [right in ids for right, ids in found]
        halves = f"even {share(three[::2])}, odd {share(three[1::2])}"
        firm = [right in ids and any(ids.values()) for right, ids in found[1::2]]
        recalled = f"recall@1 {share(first)}, recall@3 {share(three)} ({sum(three)} of {len(three)}; {halves})"
        return f"{recalled}, found and given as the answer {share(firm)} of the odd"

    def silence(self, questions: list[dict[str, str]], off_topic: list[dict[str, str]]) -> str:
        """On every second of the odd questions, and every third off-topic one."""
        held_out = [self.search(each["question"], self.articles[each["passage_id"]]) for each in questions[1::4]]
        others = [self.search(each["question"]) for each in off_topic[::3]]
        return "; ".join(
            f"{kind}: nothing found for {share([not ids for ids in found])}, "
            f"a passage given as the answer for {share([any(ids.values()) for ids in found])}"
            for kind, found in (("with the article hidden", held_out), ("off topic", others))
        )


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%}" if outcomes else "-"


def measure(options: argparse.Namespace) -> None:
    from agents.documents import recall
    from agents.documents.embedding import embed_documents

    if options.floors:
        recall.FLOORS = recall.Floors(*options.floors)
    questions = {language: lines(options.folder / f"questions.{language}.jsonl") for language in ("en", "zh")}
    off_topic = dict(zip(questions, map(lines, options.off_topic), strict=False))
    if options.models:
        route(options.models, embed=options.embedder)
    for written in options.passages:
        library = Library(lines(options.folder / f"passages.{written}.jsonl"))
        embed_documents()
        for asked in dict.fromkeys([written, "zh"] if options.models else [written]):
            label = f"{asked} questions, {written} passages:"
            if options.rerank_every:
                sample = questions[asked][:: options.rerank_every]
                print(label, "before reranking", library.recall(sample), flush=True)
                route(options.models, embed=options.embedder, rerank=RERANKER)
                print(label, "reranked", library.recall(sample), flush=True)
                route(options.models, embed=options.embedder)
            else:
                print(label, library.recall(questions[asked]), flush=True)
                print(label, library.silence(questions[asked], off_topic.get(asked, [])), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", nargs="+", default=["en", "zh"], help="their languages")
    parser.add_argument("--off-topic", type=Path, nargs=2, default=[])
    parser.add_argument("--models", help="an endpoint's base URL")
    parser.add_argument("--embedder", default=EMBEDDER)
    parser.add_argument("--rerank-every", type=int, metavar="N", help="compare the reranker on every Nth question")
    parser.add_argument("--floors", type=float, nargs="+", help="try others, in the order of `recall.Floors`")
    given = parser.parse_args()
    if given.rerank_every and not given.models:
        parser.error("give --models with --rerank-every")
    with scratch_home():
        start_django()
        measure(given)
