# The quick part of `make test`, with the tools that it installs.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: layers
        name: import-linter
        entry: .venv/bin/lint-imports --no-logo
        language: system
        types: [python]
        pass_filenames: false
      - id: protos
        name: buf lint
        entry: .venv/bin/buf lint protos
        language: system
        files: \.proto$
        pass_filenames: false
