from askdata.models.credentials import ApiToken, Credential, SignInLink

__all__ = ["ApiToken", "Credential", "SignInLink"]
