from askdata.models.bots import Bot, Identity
from askdata.models.credentials import ApiToken, Credential, SignInLink
from askdata.models.keys import KeyDigest
from askdata.models.providers import ProviderAccount
from askdata.models.tickets import Ticket

__all__ = ["ApiToken", "Bot", "Credential", "Identity", "KeyDigest", "ProviderAccount", "SignInLink", "Ticket"]
