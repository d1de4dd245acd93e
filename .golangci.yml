version: "2"

run:
  build-tags: [agents, browser, chaos, conformance, fixture, forges, guard, hosting, latex, load, night, released, toolchains, xetex]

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
    # The layers of docs/internals/architecture.md, from the top down. Of our packages, each may import only those listed.
    # A name allows the packages below it too, unless it ends in $. A rule that lists $gostd allows no other library either.
    depguard:
      rules:
        cli:
          files: ["**/internal/cli/*.go", "!$test"]
          deny:
            - {pkg: github.com/batonqueue/baton/internal/store, desc: commands go through server or client}
            - {pkg: github.com/batonqueue/baton/internal/service, desc: commands go through server or client}
        cli-helpers:
          list-mode: lax
          files: ["**/internal/cli/login/**", "**/internal/cli/terminal/**", "!$test"]
          deny: &ours [{pkg: github.com/batonqueue/baton/internal, desc: see the layers in docs/internals/architecture.md}]
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/support/escape
        connection:
          list-mode: lax
          files: ["**/internal/cli/connection/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/server$
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/auth
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/machine/config
            - github.com/batonqueue/baton/internal/support/retry
        up-and-demo:
          list-mode: lax
          files: ["**/internal/cli/up/**", "**/internal/cli/demo/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/cli/connection
            - github.com/batonqueue/baton/internal/runner$
            - github.com/batonqueue/baton/internal/runner/doctor
            - github.com/batonqueue/baton/internal/machine$
            - github.com/batonqueue/baton/internal/machine/config
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/server$
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/cli/up/detect
            - github.com/batonqueue/baton/internal/cli/issues
        run:
          list-mode: lax
          files: ["**/internal/cli/run/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/cli/connection
            - github.com/batonqueue/baton/internal/cli/plan
            - github.com/batonqueue/baton/internal/runner$
            - github.com/batonqueue/baton/internal/deliverable$
            - github.com/batonqueue/baton/internal/machine$
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs$
            - github.com/batonqueue/baton/internal/server$
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/retry
        plan-and-import:
          list-mode: lax
          files: ["**/internal/cli/plan/**", "**/internal/cli/issues/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/runner$
            - github.com/batonqueue/baton/internal/deliverable$
            - github.com/batonqueue/baton/internal/machine
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs$
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/retry
        runner:
          list-mode: lax
          files: ["**/internal/runner/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/runner/
            - github.com/batonqueue/baton/internal/deliverable
            - github.com/batonqueue/baton/internal/machine
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/leaks
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/markdown
            - github.com/batonqueue/baton/internal/support/retry
        below-runner:
          list-mode: lax
          files: ["**/internal/runner/*/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/runner/keys
            - github.com/batonqueue/baton/internal/deliverable$
            - github.com/batonqueue/baton/internal/machine
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs$
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/client
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
        deliverable:
          list-mode: lax
          files: ["**/internal/deliverable/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/deliverable/builds
            - github.com/batonqueue/baton/internal/machine
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs$
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/leaks
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/markdown
        machine:
          list-mode: lax
          files: ["**/internal/machine/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/machine/
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/inputs$
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/leaks
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/escape
            - github.com/batonqueue/baton/internal/support/markdown
            - github.com/batonqueue/baton/internal/support/process
            - github.com/batonqueue/baton/internal/support/retry
        below-machine:
          list-mode: lax
          files: ["**/internal/machine/*/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/machine/
            - github.com/batonqueue/baton/internal/git
            - github.com/batonqueue/baton/internal/forge
            - github.com/batonqueue/baton/internal/client/taskfile
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/process
            - github.com/batonqueue/baton/internal/support/seal
            - github.com/batonqueue/baton/internal/support/retry
        git:
          list-mode: lax
          files: ["**/internal/git/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/leaks
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/process
            - github.com/batonqueue/baton/internal/support/retry
        inputs:
          list-mode: lax
          files: ["**/internal/inputs/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/inputs/document
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/markdown
            - github.com/batonqueue/baton/internal/support/process
        forge:
          list-mode: lax
          files: ["**/internal/forge/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/support/retry
        server:
          list-mode: lax
          files: ["**/internal/server/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/server/
            - github.com/batonqueue/baton/internal/client$
            - github.com/batonqueue/baton/internal/transport
            - github.com/batonqueue/baton/internal/jobs
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/auth
            - github.com/batonqueue/baton/internal/store$
            - github.com/batonqueue/baton/internal/notify
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/support/seal
        database-programs:
          files: ["**/internal/server/localdb/*.go", "**/internal/server/backup/**", "!$test"]
          allow:
            - $gostd
            - github.com/jackc/pgx/v5
            - github.com/batonqueue/baton/internal/server/localdb
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/google/renameio/v2
        client:
          list-mode: lax
          files: ["**/internal/client/**", "**/internal/transport/arguments/**", "**/internal/transport/problem/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/transport/problem
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/retry
        transports:
          list-mode: lax
          files: ["**/internal/transport/**", "!**/internal/transport/arguments/**", "!**/internal/transport/problem/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/transport/arguments
            - github.com/batonqueue/baton/internal/transport/problem
            - github.com/batonqueue/baton/internal/transport/mcpsetup
            - github.com/batonqueue/baton/internal/transport/transfer
            - github.com/batonqueue/baton/internal/transport/panel/markup
            - github.com/batonqueue/baton/internal/transport/panel/chart
            - github.com/batonqueue/baton/internal/transport/telegrambot
            - github.com/batonqueue/baton/internal/jobs
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/auth
            - github.com/batonqueue/baton/internal/notify
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/escape
            - github.com/batonqueue/baton/internal/support/retry
        jobs:
          list-mode: lax
          files: ["**/internal/jobs/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/service
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/support/retry
        service:
          list-mode: lax
          files: ["**/internal/service/**", "**/internal/auth/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/store$
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/support/seal
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/store/db
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/account
            - github.com/batonqueue/baton/internal/runs
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
        migrations:
          list-mode: lax
          files: ["**/migrations/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/texts
        channels:
          list-mode: lax
          files: ["**/internal/notify/telegram/**", "**/internal/notify/webhook/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/escape
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/support/retry
            - github.com/batonqueue/baton/internal/notify$
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
        other-rules:
          files: ["**/internal/notify/*.go", "**/internal/account/**", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/reports
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
        runs-and-reports:
          files: ["**/internal/runs/**", "**/internal/reports/**", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/workflow
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/support/markdown
        workflow:
          files: ["**/internal/workflow/**", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/support/access
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
            - github.com/batonqueue/baton/internal/flags$
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/markdown
        flags:
          list-mode: lax
          files: ["**/internal/flags/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/flags
            - github.com/batonqueue/baton/internal/diff
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
        leaks:
          files: ["**/internal/leaks/**", "!$test"]
          deny: *ours
        diff:
          files: ["**/internal/diff/**", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
        words:
          files: ["**/internal/support/access/**", "**/internal/support/refusal/**", "**/internal/support/texts/**", "**/internal/support/validate/**", "**/internal/support/markdown/**", "**/internal/support/escape/**", "!$test"]
          allow:
            - $gostd
            - github.com/batonqueue/baton/internal/support/refusal
            - github.com/batonqueue/baton/internal/support/texts
            - github.com/batonqueue/baton/internal/support/validate
        retry:
          files: ["**/internal/support/retry/**", "!$test"]
          allow:
            - $gostd
            - github.com/cenkalti/backoff/v5
        seal-and-process:
          list-mode: lax
          files: ["**/internal/support/seal/**", "**/internal/support/process/**", "!$test"]
          deny: *ours
          allow:
            - github.com/batonqueue/baton/internal/support/process/supervisor
            - github.com/batonqueue/baton/internal/support/refusal
        bot-api:
          files: ["!**/internal/notify/telegram/*.go"]
          deny: [{pkg: github.com/go-telegram-bot-api, desc: it stays inside notify/telegram}]
        forge-libraries:
          files: ["!**/internal/forge/*.go", "!**/internal/testing/forgetest/*.go"]
          deny:
            - {pkg: github.com/google/go-github, desc: it stays inside forge}
            - {pkg: gitlab.com/gitlab-org/api/client-go, desc: it stays inside forge}
            - {pkg: code.gitea.io/sdk, desc: it stays inside forge}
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
