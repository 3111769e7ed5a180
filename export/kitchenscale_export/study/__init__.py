"""The paper's study: every row of its tables 2 to 4. Nothing that serves imports it."""
