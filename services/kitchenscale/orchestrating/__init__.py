"""The orchestrator: reads recipes, chains the predictors and writes the answers. It knows no transport."""
