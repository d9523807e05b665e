version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    exhaustive:
      # A switch names every case, or has a default, which must give the safe answer.
      default-signifies-exhaustive: true
    depguard:
      # Imports point only down the layers of docs/architecture.md. Each rule lists what its layer may use.
      # Packages outside this module are free, and so are tests.
      rules:
