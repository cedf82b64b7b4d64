from agents.models.conversations import Conversation, Turn
from agents.models.documents import Document, Passage
from agents.models.embeddings import Embedding
from agents.models.memory import Memory
from agents.models.outside import OutsideServer, OutsideTool
from agents.models.prompts import Prompt, Skill
from agents.models.releases import Release
from agents.models.review import ReviewItem
from agents.models.routes import ModelEndpoint, ModelRoute
from agents.models.saved import ApprovedQuery, DraftQuery, Lesson, SavedRequest
from agents.models.traces import Trace
from agents.models.unread import UnreadWord
from agents.models.usage import ModelAllowance, ModelCall

__all__ = [
    "ApprovedQuery",
    "Conversation",
    "Document",
    "DraftQuery",
    "Embedding",
    "Lesson",
    "Memory",
    "ModelAllowance",
    "ModelCall",
    "ModelEndpoint",
    "ModelRoute",
    "OutsideServer",
    "OutsideTool",
    "Passage",
    "Prompt",
    "Release",
    "ReviewItem",
    "SavedRequest",
    "Skill",
    "Trace",
    "Turn",
    "UnreadWord",
]
