"""The web page and the JSON API: a gateway to the orchestrator."""
