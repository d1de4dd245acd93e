# Tools stay out of go.mod. Each is installed under its version, so changing one here reinstalls it.
SQLC := .tools/sqlc-v1.31.1/sqlc
LINT_VERSION := 2.12.2
LINT := .tools/golangci-lint-$(LINT_VERSION)/bin/golangci-lint
GITEA_VERSION := 1.25.5
GITEA := .tools/gitea-$(GITEA_VERSION)/bin/gitea
TOOLCHAINS := .tools/toolchains-1
# Raise the number above when these change.
TOOLCHAIN_PACKAGES := python=3.12 pytest=9.1.1 colorama=0.4.6 flit-core=4.0.2 uv=0.12.21 poetry=2.5.1 nodejs=22 openjdk=17 gradle=9.3.1 mise=2026.4.3
GENERATED := api internal/store/db
# CI replaces this with a wrapper that counts the tests.
GO_TEST ?= go test

.PHONY: help build install run demo dist test test-browser test-latex test-xetex test-agents test-race test-released test-hosting test-forges test-toolchains toolchains test-load conformance fuzz guard chaos night bench soak fixture tools lint generate check-generated

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-16s %s\n", $$1, $$2}' Makefile

build: ## Build bin/baton
	go build -o bin/baton ./cmd/baton

install: ## Install baton with go install, and the programs that it needs
	@.ci/ensure bubblewrap || echo "Without bubblewrap, the sandbox needs the kernel's Landlock, or the runner refuses to start." >&2
	@$(if $(BATON_DATABASE_URL),,.ci/ensure postgres)
	go install ./cmd/baton
	@command -v baton >/dev/null || echo "Add $$(dirname "$$(go list -f '{{.Target}}' ./cmd/baton)") to your PATH." >&2

run: build ## Build and start the server; ARGS adds flags
	@.ci/ensure bubblewrap || echo "Without bubblewrap, the sandbox needs the kernel's Landlock, or the runner refuses to start." >&2
	@$(if $(BATON_DATABASE_URL)$(findstring --database-url,$(ARGS)),,.ci/ensure postgres)
	@exec bin/baton serve $(ARGS)

demo: build ## Watch scripted agents work a task, and accept its last stage yourself
	@.ci/ensure postgres
	@exec bin/baton demo

dist: ## Build archives for Linux, macOS and Windows in dist/
	deploy/dist $(ARGS)

# More packages and tests run at once than there are cores, since much of a test is waiting for a program or a lease.
test: ## Run the tests of every package
	@.ci/ensure postgres bubblewrap git-lfs git-crypt ssh-keygen
	$(GO_TEST) -p 3 -parallel 6 -timeout 20m ./... $(ARGS)

# These packages share nothing between goroutines, and the race detector would make them take up to ten times as long.
SEQUENTIAL := internal/workflow internal/git internal/inputs internal/inputs/document
test-race: ## Run them with the race detector
	@.ci/ensure postgres bubblewrap git-lfs git-crypt ssh-keygen
	$(GO_TEST) -race -parallel 6 -timeout 30m $$(go list ./... | grep -v $(SEQUENTIAL:%=-e /%$$)) $(ARGS)

test-released: ## Check that each release's data opens, and that nothing it offered has gone (needs the git history)
	@.ci/ensure postgres bubblewrap
	$(GO_TEST) -tags released -count=1 -parallel 4 ./internal/testing/released $(ARGS)

test-browser: ## Drive the panel in Chromium (needs npm, for axe-core)
	@.ci/ensure postgres
	@.ci/ensure chromium
	npm ci --silent --ignore-scripts --prefix internal/testing/browser
	$(GO_TEST) -tags browser -count=1 -timeout 20m ./internal/testing/browser

# The hosting suite restores with client programs that are newer than the database. Debian has only one version, so conda-forge supplies them.
BATON_TEST_NEWER_PG_BIN ?= $(CURDIR)/.tools/postgresql-17/bin
export BATON_TEST_NEWER_PG_BIN
test-hosting: $(BATON_TEST_NEWER_PG_BIN) ## Test with PgBouncer, newer PostgreSQL programs and a full disk (needs Linux)
	@.ci/ensure postgres bubblewrap pgbouncer
	$(GO_TEST) -tags hosting -count=1 ./internal/testing/hosting $(ARGS)

test-forges: $(GITEA) ## Take issues and tasks through pull requests on a real Gitea
	@.ci/ensure postgres bubblewrap
	BATON_TEST_GITEA="$(CURDIR)/$(GITEA)" $(GO_TEST) -tags forges -count=1 -parallel 4 -run 'Gitea|PullRequest' ./internal/runner ./internal/forge ./internal/testing/tracker $(ARGS)

test-toolchains: toolchains ## Take a project of each build tool through baton up (needs Debian)
	@.ci/ensure postgres bubblewrap
	BATON_TEST_TOOLCHAINS="$(CURDIR)/$(TOOLCHAINS)" $(GO_TEST) -tags toolchains -count=1 -parallel 3 -timeout 40m ./internal/testing/toolchains $(ARGS)

toolchains: $(TOOLCHAINS)/bin/mise
	@.ci/ensure cc maven pyenv rustup
	npm ci --silent --prefix internal/testing/toolchains

test-load: ## Flood the built server with costly input, and check its peak memory (needs Linux)
	@.ci/ensure postgres
	$(GO_TEST) -tags load -count=1 ./internal/testing/load ./internal/transport/panel/markup $(ARGS)

test-latex: ## Build documents with latexmk
	@.ci/ensure latexmk
	$(GO_TEST) -tags latex -count=1 ./internal/deliverable

test-xetex: ## The same, and with XeTeX, which you have to install
	$(GO_TEST) -tags latex,xetex -count=1 ./internal/deliverable

test-agents: $(GITEA) ## Run the real Codex, Claude Code, OpenCode and Gemini CLI on a scripted model (needs Linux and Node 22)
	@.ci/ensure postgres bubblewrap latexmk octave gnuplot pdftotext chromium
	npm ci --silent --prefix internal/testing/agents
	npm ci --silent --ignore-scripts --prefix internal/testing/browser
	BATON_TEST_GITEA="$(CURDIR)/$(GITEA)" $(GO_TEST) -tags agents,forges -count=1 -timeout 20m -exec 'bwrap --dev-bind / / --unshare-net' ./internal/testing/agents $(ARGS)
	$(GO_TEST) -tags agents,browser -count=1 -exec 'bwrap --dev-bind / / --unshare-net' -timeout 20m -run Codex ./internal/testing/browser $(ARGS)

conformance: ## Run the official MCP conformance suite and TypeScript SDK (needs Node 22)
	@.ci/ensure postgres
	npm ci --silent --ignore-scripts --prefix internal/testing/conformance
	$(GO_TEST) -tags conformance -count=1 -v ./internal/testing/conformance

FUZZTIME ?= 30s
fuzz: ## Run each fuzz target for FUZZTIME
	@grep -rEo '^func Fuzz\w+' --include '*_test.go' internal | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "./$$(dirname "$$file")" || exit; done

guard: ## Take bad and honest changes through the flags (needs Node, Python and cargo); REPLAY=dir CHECKS='a; b' takes a repository's history
	@cd internal/testing/guard && $(GO_TEST) -tags guard -count=1 $(if $(REPLAY),-run Replay -replay "$(abspath $(REPLAY))" -checks "$(CHECKS)",-run Corpus) $(ARGS)

SEEDS ?= 1
chaos: ## Run three servers and 64 clients through crashes, and check every promise; SEEDS="1 2 3"
	@.ci/ensure postgres
	$(GO_TEST) -tags chaos -count=1 -v -timeout 0 ./internal/testing/chaos -seeds "$(strip $(SEEDS))" $(ARGS)

night: ## Land forty tasks with two runners through kills, and judge the main branch (needs Linux); SEEDS="1 2 3 4 5"
	@.ci/ensure postgres bubblewrap
	$(GO_TEST) -tags night -count=1 -v -timeout 0 ./internal/testing/night -seeds "$(strip $(SEEDS))" $(ARGS)

bench: build ## Measure speed against the last release, pgbench, River and pdftotext; the last line is JSON
	@.ci/ensure postgres pdftotext
	@go run ./internal/testing/bench $(ARGS)

soak: build ## Watch memory and table sizes through ten minutes at full speed
	@.ci/ensure postgres
	@go run ./internal/testing/bench -parts soak $(ARGS)

fixture: ## Dump a new schema with data in every state, for the upgrade test
	$(GO_TEST) -tags fixture -count=1 -run TestWriteFixture ./internal/server

tools: $(LINT) $(SQLC)

# Each checkout has its own lint cache. A shared one replays another checkout's findings, at paths that no exclusion matches.
lint: $(LINT) ## Run go vet and golangci-lint
	go vet -tags agents,browser,chaos,conformance,fixture,forges,guard,hosting,latex,load,night,released,toolchains,xetex ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" $(LINT) run

generate: $(SQLC) ## Regenerate the queries and the OpenAPI document
	$(SQLC) generate --file internal/store/sqlc.yaml
	go generate ./...

check-generated: generate ## Fail if generated files or go.mod are out of date
	go mod tidy -diff
	@test -z "$$(git status --porcelain $(GENERATED) | tee /dev/stderr)" || { echo "Commit what make generate changed." >&2; exit 1; }

$(CURDIR)/.tools/postgresql-%/bin:
	micromamba create --yes --quiet --prefix "$(@D)" --channel conda-forge postgresql=$*

# Optimising sqlc would take longer than all its runs.
.tools/sqlc-%/sqlc:
	CGO_CFLAGS=-O0 GOBIN="$(CURDIR)/$(@D)" go install -gcflags='all=-N -l -dwarf=false' -ldflags=-s github.com/sqlc-dev/sqlc/cmd/sqlc@$*

$(TOOLCHAINS)/bin/mise:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(TOOLCHAINS)" --channel conda-forge $(TOOLCHAIN_PACKAGES)

$(GITEA):
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(dir $(@D))" --channel conda-forge gitea=$(GITEA_VERSION)

# Compiling it takes minutes, so conda-forge's build is preferred.
$(LINT):
ifeq ($(shell command -v micromamba),)
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
else
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(dir $(@D))" --channel conda-forge golangci-lint=$(LINT_VERSION)
endif
