"""What is kept for each user: conversations, turns, thumbs and what they asked to have remembered."""
