"""Team chat. A platform hands messages to `receiving.receive`, and sends the replies."""
