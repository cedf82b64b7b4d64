"""The Feishu (Lark) bot. Only `api` and `connection` import the SDK, which takes seconds and is optional."""
