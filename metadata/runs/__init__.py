"""The parts of the executor, beneath `metadata.executor`."""
