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
      # Imports point only down the layers of docs/architecture.md. An engine imports no other engine.
      # Packages outside this module are free, and so are tests.
      rules:
        base:
          files: ["**/internal/base/**", "**/explore/*.go", "!$test"]
          list-mode: lax
          deny: &upward [{pkg: github.com/arrowcheck/arrowcheck/, desc: imports point only down the layers}]
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
        lang:
          files: ["**/internal/lang/**", "**/specs/*.go", "**/model/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/specs
        system:
          files: ["**/internal/system/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
        claim:
          files: ["**/internal/claim/**", "**/internal/plan/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/model
            - github.com/arrowcheck/arrowcheck/internal/claim
        explicit:
          files: ["**/internal/engine/explicit/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/internal/claim
            - github.com/arrowcheck/arrowcheck/internal/engine$
            - github.com/arrowcheck/arrowcheck/internal/engine/explicit
        sampling:
          files: ["**/internal/engine/sampling/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/internal/claim
            - github.com/arrowcheck/arrowcheck/internal/engine$
            - github.com/arrowcheck/arrowcheck/internal/engine/sampling
        induction:
          files: ["**/internal/engine/induction/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/internal/claim
            - github.com/arrowcheck/arrowcheck/internal/engine$
            - github.com/arrowcheck/arrowcheck/internal/engine/induction
        engine:
          files: ["**/internal/engine/**", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/internal/claim
            - github.com/arrowcheck/arrowcheck/internal/engine
        traces:
          files: ["**/internal/trace/**", "**/internal/traced/**", "**/traces/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - github.com/arrowcheck/arrowcheck/internal/base/
            - github.com/arrowcheck/arrowcheck/internal/lang/
            - github.com/arrowcheck/arrowcheck/internal/system/
            - github.com/arrowcheck/arrowcheck/model
            - github.com/arrowcheck/arrowcheck/internal/claim
            - github.com/arrowcheck/arrowcheck/internal/trace
            - github.com/arrowcheck/arrowcheck/traces
        invariants:
          files: ["**/invariants/*.go", "!$test"]
          deny:
            - {pkg: github.com/arrowcheck/arrowcheck/internal/tool/, desc: it is a higher layer}
            - {pkg: github.com/arrowcheck/arrowcheck/internal/ui/, desc: it is a higher layer}
        tool:
          files: ["**/internal/tool/**", "!$test"]
          deny:
            - {pkg: github.com/arrowcheck/arrowcheck/internal/ui/, desc: it is a higher layer}
        product:
          files: ["$all", "!**/internal/testkit/**", "!$test"]
          deny:
            - {pkg: github.com/arrowcheck/arrowcheck/internal/testkit/, desc: it is for tests}
  exclusions:
    paths:
      - node_modules
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
