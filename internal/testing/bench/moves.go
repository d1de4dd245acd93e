package main

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"
)

const (
	movesPerStage = 3
	backlog       = 1000
)

// moves measures the throughput of pgbench, REST, MCP, the released binary and River, which take turns in each round.
func moves(ctx context.Context, pg *postgres, all *figures) error {
	s, err := pg.startInstance(ctx, "moves")
	if err != nil {
		return err
	}
	defer s.stop()
	binary, err := releasedBinary()
	if err != nil {
		return err
	}
	released, err := pg.startBinary(ctx, "released_moves", binary)
	if err != nil {
		return err
	}
	defer released.stop()
	bare, err := pg.create(ctx, "floor")
	if err != nil {
		return err
	}
	r, err := pg.startRiver(ctx, "chains")
	if err != nil {
		return err
	}
	defer r.pool.Close()
	if err := bare.exec(ctx, floorSchema); err != nil {
		return err
	}
	if err := r.addChains(ctx, backlog); err != nil {
		return err
	}

	// The first round only warms up, and tells how much work the others need.
	perSecond := 5000.0
	for i := range *rounds + 1 {
		for _, each := range []*instance{s, released} {
			if err := cmp.Or(each.topUp(ctx, backlog+int(3*perSecond*round.Seconds())/stagesPerTask), each.vacuumAndCheckpoint(ctx)); err != nil {
				return err
			}
		}
		if err := r.vacuumAndCheckpoint(ctx); err != nil {
			return err
		}
		if err := bare.vacuumAndCheckpoint(ctx); err != nil {
			return err
		}
		plain, plainErr := floor(ctx, bare, "simple")
		floor, floorErr := floor(ctx, bare, "prepared")
		rest, restErr := s.stepsPerSecond(overREST, *round, (*client).completeStage)
		old, oldErr := released.stepsPerSecond(overREST, *round, (*client).completeStage)
		mcp, mcpErr := s.stepsPerSecond(overMCP, *round, (*client).completeStage)
		jobs, riverErr := r.jobsPerSecond(ctx)
		if err := cmp.Or(plainErr, floorErr, restErr, oldErr, mcpErr, riverErr); err != nil {
			return err
		}
		perSecond = rest
		if i == 0 {
			continue
		}
		all.add("pgbench transactions/s", floor)
		all.add("pgbench, not prepared", plain)
		all.add("REST moves/s", rest*movesPerStage)
		all.add("MCP moves/s", mcp*movesPerStage)
		all.add("River jobs/s", jobs)
		all.add("rest_vs_floor", rest*movesPerStage/floor)
		all.add("moves_vs_released", rest/old)
		all.add("mcp_vs_rest", mcp/rest)
		all.add("stages_vs_river", rest/jobs)
	}
	return nil
}

// topUp adds tasks until this many are ready.
func (s *instance) topUp(ctx context.Context, tasks int) error {
	var ready int
	err := s.withConn(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "SELECT count(*) FROM tasks WHERE status = 'ready'").Scan(&ready)
	})
	if err != nil || ready >= tasks {
		return err
	}
	return s.addTasks(ctx, tasks-ready, "shop", `"ready": true`)
}
