package main

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/batontest"
	"github.com/batonqueue/baton/internal/localdb"
	"github.com/batonqueue/baton/internal/pgtest"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/telegramtest"
	"github.com/batonqueue/baton/internal/workflow"
)

// worldOf reaches a server on the machine's private database, as a world with no callers.
func (m *machine) worldOf(process *Process, telegram *telegramtest.Server) *World {
	dataDir, log := filepath.Join(m.home, ".local/share/baton"), slog.New(slog.DiscardHandler)
	backend, err := server.OpenBackend(m.t.Context(), server.Storage{DataDir: dataDir}, log)
	require.NoError(m.t, err)
	m.t.Cleanup(backend.Close)
	db, err := localdb.Attach(m.t.Context(), dataDir, log)
	require.NoError(m.t, err)
	m.t.Cleanup(db.Close)
	return &World{T: m.t, Server: &server.Server{Backend: backend, URL: process.URL}, Telegram: telegram, SQL: pgtest.Connect(m.t, db.URL)}
}

func TestANoticeCutOffByAKillArrivesAfterTheRestart(t *testing.T) {
	t.Parallel()
	m, telegram := newMachine(t, nil), telegramtest.Start(t)
	process := m.serve("--telegram-api-url", telegram.URL)
	w := m.worldOf(process, telegram)
	person := w.SignIn(w.Account("owner", workflow.Permissions()...))
	require.Equal(t, "ok", w.Post(person, "/settings/bot", Form("telegram.token", telegramtest.Token)).Outcome())
	const chat = 77
	w.Tell(chat, telegramtest.Message{Chat: chat, Text: w.Invitation(person, "/settings/chats/invite")})

	key := m.run("key create --name worker --scopes tasks:write,tasks:work")
	m.env = append(m.env, "BATON_TOKEN="+key)
	m.run("project create shop")
	m.run("task create -f examples/price-change.yaml --ready")
	telegram.Break(chat, telegramtest.Hang)
	calls, worker := telegram.Calls(chat), ConnectMCP(t, process.URL, key)
	pack := Call[workflow.ClaimResult](worker, "tasks_claim_next", `{"agent": "w"}`).Claimed
	Call[workflow.StageResult](worker, "tasks_stage_report", fmt.Sprintf(`{"agent": "w", "stage": %d, "claim": %q, "report": "Drafted."}`, pack.Stage.ID, pack.Claim))
	Eventually(t, "the send hangs", func() bool { return telegram.Calls(chat) > calls })

	process.Kill()
	Eventually(t, "PostgreSQL stops with its server", func() bool { return !m.postgresRuns() })
	telegram.Break(chat, telegramtest.Healthy)
	require.Len(t, telegram.Messages(chat), 1)

	// The waits for the dead server's job and leadership are skipped, by ageing both.
	db, err := localdb.Attach(t.Context(), filepath.Join(m.home, ".local/share/baton"), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	_, err = pgtest.Connect(t, db.URL).Exec(t.Context(), "UPDATE river_job SET attempted_at = attempted_at - interval '1 minute'; DELETE FROM river_leader")
	db.Close()
	require.NoError(t, err)

	restarted := m.serve("--telegram-api-url", telegram.URL)
	assert.Contains(t, w.Message(chat, 2).Text, "Drafted.")
	assert.NotContains(t, process.Log()+restarted.Log(), telegramtest.Token)
}
