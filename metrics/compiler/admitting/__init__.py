"""Why a request is refused before it is planned: it makes no sense, is out of reach, or is not allowed."""
