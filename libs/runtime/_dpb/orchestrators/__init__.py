"""What starts the steps. Each module needs its orchestrator, so none is imported before it is used."""
