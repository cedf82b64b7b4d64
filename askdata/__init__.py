"""The Django project and its doors: commands, chat, API and the demo."""
