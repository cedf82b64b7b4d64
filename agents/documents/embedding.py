"""Keeps a vector for each passage, where an embedding model is routed. No asker waits for it."""

from agents.gateway import Gateway, Role
from agents.models import Passage
from agents.releases.current import published
from metadata import jobs
from metadata.models import JobKind

SHELF, UNRELATED_SHELF = "documents:passages", "documents:unrelated"
# Each model has its own scale: unrelated texts are 0.0 alike in one, and 0.7 in another. These find its zero.
UNRELATED = (
    "The kettle had just boiled when the cat jumped onto the windowsill.",
    "Knit two rows, then cast off loosely and sew the ends in.",
    "A lullaby is usually slow, and is sung in a soft voice.",
    "She forgot her umbrella, so she waited under the awning.",
    "Tulip bulbs go into the ground in autumn, pointed end up.",
    "The bishop moves diagonally and never leaves its colour.",
    "Owls can turn their heads a long way round.",
    "He dreamed of a lighthouse, and woke before dawn.",
    "饺子煮到浮起来，再点两次凉水就熟了。",
    "爷爷每天清晨在公园里打太极拳。",
    "练毛笔字要先学会怎样握笔。",
    "风筝断了线，挂在了柳树梢上。",
    "小孩子换牙的时候不要用舌头去舔。",
    "这盆兰花喜欢阴凉，浇水不能太勤。",
    "二胡只有两根弦，琴弓夹在中间。",
    "夜里下了一场雪，院子里静悄悄的。",
)


def in_context(title: str, heading: str, text: str) -> str:
    """What is searched and what models read: "Seven days." means little without "Returns › Time limits"."""
    return "\n".join(filter(None, [title, heading, text]))


def queue_embedding() -> None:
    """After a change to the library. The scheduler would also notice a new document, but not a deleted one."""
    if Gateway(None, published()).has(Role.EMBED):
        jobs.queue(JobKind.EMBED)


def embed_documents(progress: jobs.Progress = jobs.no_progress) -> int:
    """How many passages were new. Vectors of passages that are gone, and of other models, go."""
    gateway = Gateway(None, published())
    if not gateway.has(Role.EMBED):
        return 0
    from agents.retrieval.embedding import embed_shelf  # NumPy is slow to import

    embed_shelf(gateway, UNRELATED_SHELF, UNRELATED, progress)
    passages = Passage.objects.values_list("document__title", "heading", "text")
    return embed_shelf(gateway, SHELF, (in_context(*passage) for passage in passages), progress)
