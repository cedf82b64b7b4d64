"""What outlasts an answer: an export, a shared link, a pin. Each runs the answer's query again, as whoever asks now."""
