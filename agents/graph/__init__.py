"""How a turn runs: the dispatcher picks a step, an agent executes it, and the result is fed back."""
