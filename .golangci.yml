version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [remnic/daemon/daemontest]
    staticcheck:
      dot-import-whitelist: [remnic/daemon/daemontest]
  exclusions:
    presets:
      # Close on what was only read, and printing to a buffer.
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [remnic]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
