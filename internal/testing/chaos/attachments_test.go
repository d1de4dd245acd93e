//go:build chaos

package chaos_test

import (
	"context"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/workflow"
)

// These steps store something under a claim, and move nothing.
const (
	kindFile   workflow.EntryKind = "file"
	kindRun    workflow.EntryKind = "run"
	kindEvents workflow.EntryKind = "events"
)

// attach uploads an output and streams a run under the claim of s, for as long as the server accepts that.
func (c *caller) attach(s step) {
	record := func(kind workflow.EntryKind, send func() workflow.Reason) bool {
		began := time.Now()
		s.kind, s.attached = kind, c.uniqueText()
		s.refused = send()
		c.history.add(c.id, began, s)
		return s.refused == ""
	}
	upload := func() workflow.Reason {
		_, refused := call(c, "", func(ctx context.Context, args workflow.PutFileArgs) (workflow.FileResult, error) {
			return c.rest.PutFile(ctx, args, strings.NewReader(s.attached))
		}, workflow.PutFileArgs{
			OnTask: workflow.OnTask{Task: workflow.TaskRefOfID(s.task)}, Path: s.attached, Bytes: int64(len(s.attached)), ChangesFiles: workflow.ChangesFiles{Claim: s.claim},
		})
		return refused
	}
	start := func() workflow.Reason {
		result, refused := call(c, "", c.rest.StartRun, workflow.StartRunArgs{
			UnderClaim: workflow.UnderClaim{OnStage: workflow.OnStage{Stage: s.stage}, Claim: s.claim},
			RunPlan:    workflow.RunPlan{Role: workflow.RoleWorker, Name: s.attached}, Retryable: workflow.Retryable{RequestID: s.attached},
		})
		s.run = result.Run.ID
		return refused
	}
	send := func() (refused workflow.Reason) {
		s.chunk++
		_, refused = call(c, "", c.rest.AppendEvents, workflow.AppendEventsArgs{
			OnRun: workflow.OnRun{Run: s.run}, Claim: s.claim, Chunk: s.chunk, Events: []workflow.NewRunEvent{{Kind: workflow.EventOutput, Text: s.attached}},
		})
		return refused
	}
	for goesOn := record(kindFile, upload) && record(kindRun, start); goesOn && s.chunk < 3; {
		goesOn = record(kindEvents, send)
	}
}

// checkAttachments checks that each acknowledged file and run is stored once, and each event at its place in its run.
func (c *cluster) checkAttachments(h *history) {
	t, reader := c.t, newCaller(c.t.Context(), c, h, 0, c.manager, false).rest
	runs, checked := map[string]int{}, map[workflow.EntryKind]int{}
	for _, name := range queryColumn[string](c, "SELECT name FROM runs") {
		runs[name]++
	}
	for _, s := range h.steps {
		if s.attached == "" || s.refused != "" {
			continue
		}
		switch checked[s.kind]++; s.kind {
		case kindFile:
			listed, err := reader.AllFiles(t.Context(), workflow.TaskRefOfID(s.task))
			require.NoError(t, err)
			var copies strings.Builder
			for _, file := range listed.Files {
				if file.Path == s.attached {
					require.NoError(t, reader.Download(file.ID, &copies)(t.Context()))
				}
			}
			assert.Equal(t, s.attached, copies.String(), "%v", s)
		case kindRun:
			assert.Equal(t, 1, runs[s.attached], "%v", s)
		default:
			page, err := reader.RunEvents(t.Context(), workflow.RunEventsArgs{OnRun: workflow.OnRun{Run: s.run}, After: s.chunk - 1})
			if require.NoError(t, err); assert.NotEmpty(t, page.Events, "%v", s) {
				assert.Equal(t, s.attached, page.Events[0].Text, "%v", s)
			}
		}
	}
	assert.Len(t, checked, 3, "the run stored no file, run or event")
}
