package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
)

const stagesPerTask = 4

//go:embed clone.sql
var cloneSQL string

func taskJSON(project, members string) string {
	stage := `{"title": "A stage", "brief": "Change the export so that it quotes commas.", "acceptance": "The tests pass."}`
	return fmt.Sprintf(`{"project": %q, "title": "Export orders", "spec": "Customers want their orders as a CSV file.", %s, "stages": [%s%s]}`,
		project, members, strings.Repeat(stage+",", stagesPerTask-1), stage)
}

// cloneNewestTask copies the newest task with its stages and journal, which is far quicker than making each move.
func (s *instance) cloneNewestTask(ctx context.Context, total int) error {
	return s.exec(ctx, fmt.Sprintf(cloneSQL, total-1))
}

func (s *instance) addTasks(ctx context.Context, count int, project, members string) error {
	if err := s.post("/tasks", taskJSON(project, members)); err != nil {
		return err
	}
	return s.cloneNewestTask(ctx, count)
}

// addFinished adds count finished tasks, by working one through and cloning it. The queue must be empty.
func (s *instance) addFinished(ctx context.Context, count int) error {
	if err := s.post("/tasks", taskJSON("shop", `"ready": true`)); err != nil {
		return err
	}
	c := s.connect(overREST)
	defer c.close()
	if _, err := p50(stagesPerTask, c.completeStage); err != nil {
		return err
	}
	return s.cloneNewestTask(ctx, count)
}
