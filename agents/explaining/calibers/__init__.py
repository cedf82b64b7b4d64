"""The parts of the report on a caliber, each a tool. `prompts/shipped/explain_caliber.yaml` puts them in order."""
