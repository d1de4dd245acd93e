// Package agents runs the real Codex and Claude Code programs against a scripted model. Run it with make test-agents.
package agents
