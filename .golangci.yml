version: "2"

run:
  build-tags: [agents, browser, chaos, conformance, fixture, forges, git, hosting, latex, load, night, released, xetex]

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
    # The layers of docs/architecture.md. Of our packages, each may import only those listed.
    # A name allows the packages below it too, unless it ends in $.
    depguard:
      rules:
        workflow:
          files: ["**/internal/workflow/**", "!$test"]
          allow:
            - $gostd
        other-rules:
          files: ["**/internal/account/**", "**/internal/notify/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/workflow
        helpers:
          files: ["**/internal/support/retry/**", "**/internal/support/escape/**", "!$test"]
          allow:
            - $gostd
            - github.com/cenkalti/backoff/v5
        seal:
          list-mode: lax
          files: ["**/internal/support/seal/**", "!$test"]
          deny: &ours [{pkg: github.com/batonqueue/baton/internal, desc: see the layers in docs/architecture.md}]
          allow:
            - github.com/batonqueue/baton/internal/workflow
        database-programs:
          files: ["**/internal/server/localdb/*.go", "**/internal/server/backup/**", "!$test"]
          allow:
            - $gostd
            - github.com/jackc/pgx/v5
            - github.com/batonqueue/baton/internal/server/localdb
            - github.com/batonqueue/baton/internal/support/retry
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/store
        service:
          list-mode: lax
          files: ["**/internal/service/**", "**/internal/auth/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/store$
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/support/seal
        channels:
          list-mode: lax
          files: ["**/internal/notify/telegram/**", "**/internal/notify/webhook/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/notify$
        jobs:
          list-mode: lax
          files: ["**/internal/notify/jobs/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/support/retry
        transports:
          list-mode: lax
          files: ["**/internal/transport/**", "!**/internal/transport/arguments/**", "!**/internal/transport/problem/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/notify
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/auth
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/transport/problem
            - github.com/batonqueue/baton/internal/transport/mcpsetup
            - github.com/batonqueue/baton/internal/transport/transfer
            - github.com/batonqueue/baton/internal/transport/panel/markup
            - github.com/batonqueue/baton/internal/transport/panel/chart
            - github.com/batonqueue/baton/internal/transport/telegrambot
            - github.com/batonqueue/baton/internal/assignment/report
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/support/escape
        client:
          list-mode: lax
          files: ["**/internal/client/**", "**/internal/cli/login/**", "**/internal/transport/arguments/**", "**/internal/transport/problem/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/transport/problem
            - github.com/batonqueue/baton/internal/support/retry
        runner:
          list-mode: lax
          files: ["**/internal/runner/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runner
            - github.com/batonqueue/baton/internal/assignment/ingest
            - github.com/batonqueue/baton/internal/assignment/export
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/support/seal
            - github.com/batonqueue/baton/internal/support/escape
        assignment:
          list-mode: lax
          files: ["**/internal/assignment/**", "!**/internal/assignment/oneshot/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runner
            - github.com/batonqueue/baton/internal/assignment/ingest
            - github.com/batonqueue/baton/internal/assignment/export
            - github.com/batonqueue/baton/internal/assignment/report
            - github.com/batonqueue/baton/internal/support/retry
        # baton run starts a server of its own, and still makes its moves through the client.
        oneshot:
          list-mode: lax
          files: ["**/internal/assignment/oneshot/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runner
            - github.com/batonqueue/baton/internal/assignment
            - github.com/batonqueue/baton/internal/server$
            - github.com/batonqueue/baton/internal/support/retry
        # baton up starts a server or opens its database, and runs a runner beside it.
        up:
          list-mode: lax
          files: ["**/internal/cli/up/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runner
            - github.com/batonqueue/baton/internal/server$
            - github.com/batonqueue/baton/internal/support/retry
        cli:
          files: ["**/internal/cli/*.go", "!$test"]
          deny:
            - {pkg: github.com/batonqueue/baton/internal/store, desc: commands go through server or client}
            - {pkg: github.com/batonqueue/baton/internal/service, desc: commands go through server or client}
        bot-api:
          files: ["!**/internal/notify/telegram/*.go"]
          deny: [{pkg: github.com/go-telegram-bot-api, desc: it stays inside notify/telegram}]
        forge-libraries:
          files: ["!**/internal/runner/forge/*.go", "!**/internal/testing/forgetest/*.go"]
          deny:
            - {pkg: github.com/google/go-github, desc: it stays inside runner/forge}
            - {pkg: gitlab.com/gitlab-org/api/client-go, desc: it stays inside runner/forge}
            - {pkg: code.gitea.io/sdk, desc: it stays inside runner/forge}
        test-kits:
          files: ["!**/internal/testing/**", "!$test"]
          deny: [{pkg: github.com/batonqueue/baton/internal/testing, desc: test kits stay out of the binary}]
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
