version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    # What templ generates holds the templates' own Go, so it is vetted too.
    generated: disable
    rules:
      - path: _templ\.go$
        linters: [bodyclose, errcheck, errorlint, gocritic, ineffassign, misspell, modernize, nilerr, revive, staticcheck, unconvert, unparam, unused]
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
