package runner_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

func TestSharedCachesKeepTheUsersSetUpAndStayOffTheReviewersPath(t *testing.T) {
	h := newHarness(t, `cat "$CARGO_HOME/config.toml" "$PLAYWRIGHT_BROWSERS_PATH/chromium-1/chrome" > seen; echo "$CARGO_HOME $UV_CACHE_DIR" >> seen
		mkdir -p "$SHARED_VENV/bin"; printf '#!/bin/sh\n' > "$SHARED_VENV/bin/installed-tool"; chmod +x "$SHARED_VENV/bin/installed-tool"; done_`,
		`! command -v installed-tool >&2 && accept`, "checks: {test: [sh, -c, installed-tool]}")
	WriteFiles(t, h.dir, "rust/config.toml", "mirror\n", ".cache/ms-playwright/chromium-1/chrome", "browser\n")
	h.env["CARGO_HOME"] = filepath.Join(h.dir, "rust")
	task := h.Task(`"stages": [{"title": "One", "review_mode": "auto", "checks": ["test"]}]`)
	h.run()

	h.requireDone(task)
	cache := filepath.Join(string(h.state()), "caches", "shop")
	assert.Equal(t, strings.Join([]string{"mirror", "browser", cache + "/cargo " + cache + "/uv"}, "\n"), h.repo.Git("show", branch+":seen"))
}
