version: "2"

run:
  build-tags: [agents, browser, chaos, conformance, fixture, latex, xetex]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      # A misspelt field is what some tests are about.
      ignore-rules: [breif]
    nolintlint: {require-explanation: true, require-specific: true}
    testifylint:
      # Which failures end a test is the author's choice.
      disable: [require-error]
    # The arrows of docs/architecture.md. Of our packages, each may import only those listed.
    depguard:
      rules:
        workflow:
          files: ["**/internal/workflow/*.go", "**/internal/localdb/*.go", "**/internal/backup/*.go", "!$test"]
          allow: [$gostd, github.com/jackc/pgx/v5, github.com/batonqueue/baton/internal/localdb]
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny: &ours [{pkg: github.com/batonqueue/baton/internal, desc: see the layers in docs/architecture.md}]
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/store
        service:
          list-mode: lax
          files: ["**/internal/service/*.go", "**/internal/auth/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/store$
            - github.com/batonqueue/baton/internal/seal
        notices:
          list-mode: lax
          files: ["**/internal/notify/**", "**/internal/seal/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/notify$
        jobs:
          list-mode: lax
          files: ["**/internal/jobs/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/notify$
        bot-api:
          files: ["!**/internal/notify/telegram/*.go"]
          deny: [{pkg: github.com/go-telegram-bot-api, desc: it stays inside notify/telegram}]
        doors:
          list-mode: lax
          files: ["**/internal/rest/*.go", "**/internal/mcpserver/*.go", "**/internal/panel/*.go", "**/internal/oauth/*.go", "**/internal/telegrambot/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/auth
            - github.com/batonqueue/baton/internal/arguments
            - github.com/batonqueue/baton/internal/problem
            - github.com/batonqueue/baton/internal/jobs
            - github.com/batonqueue/baton/internal/notify
            - github.com/batonqueue/baton/internal/telegrambot
            - github.com/batonqueue/baton/internal/markup
            - github.com/batonqueue/baton/internal/setup
            - github.com/batonqueue/baton/internal/terminal
        client:
          list-mode: lax
          files: ["**/internal/client/*.go", "**/internal/login/*.go", "**/internal/taskfile/*.go", "**/internal/arguments/*.go", "**/internal/problem/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/arguments
            - github.com/batonqueue/baton/internal/problem
        runner:
          list-mode: lax
          files: ["**/internal/runner/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runner
            - github.com/batonqueue/baton/internal/arguments
            - github.com/batonqueue/baton/internal/taskfile
            - github.com/batonqueue/baton/internal/seal
        cli:
          files: ["**/internal/cli/*.go", "!$test"]
          deny:
            - {pkg: github.com/batonqueue/baton/internal/store, desc: commands go through server or client}
            - {pkg: github.com/batonqueue/baton/internal/service, desc: commands go through server or client}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests read as scenarios with the test kit's names in scope.
      - {path: _test\.go, text: dot.imports}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/batonqueue/baton]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
