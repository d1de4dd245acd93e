package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// riverBaseline is the River queue that Baton is compared with. It runs inside this process, tuned for low latency.
type riverBaseline struct {
	database
	pool *pgxpool.Pool
}

type job struct{}

func (job) Kind() string { return "job" }

func (p *postgres) startRiver(ctx context.Context, name string) (r riverBaseline, err error) {
	if r.database, err = p.create(ctx, name); err != nil {
		return r, err
	}
	// River takes connections for fetching and listening beside those of its workers.
	if r.pool, err = pgxpool.New(ctx, fmt.Sprint(r.database, "&pool_max_conns=", clients+4)); err != nil {
		return r, err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(r.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return r, err
}

type riverClient = river.Client[pgx.Tx]

// withWorkers runs measure while a River client works jobs with work, and returns the measurement.
func (r riverBaseline) withWorkers(ctx context.Context, work func(context.Context, *river.Job[job]) error, measure func(*riverClient) (float64, error)) (float64, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(work))
	client, err := river.NewClient(riverpgxv5.New(r.pool), &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: clients}},
		FetchCooldown: time.Millisecond, FetchPollInterval: 10 * time.Millisecond, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return 0, err
	}
	if err := client.Start(ctx); err != nil {
		return 0, err
	}
	figure, err := measure(client)
	return figure, errors.Join(err, client.Stop(ctx))
}

// addChains gives River a backlog, as Baton has one. Each job starts a chain: in
// [riverBaseline.jobsPerSecond] it inserts its successor.
func (r riverBaseline) addChains(ctx context.Context, count int) error {
	_, err := r.pool.Exec(ctx, "INSERT INTO river_job (kind, args, max_attempts) SELECT 'job', '{}', 25 FROM generate_series(1, $1)", count)
	return err
}

func (r riverBaseline) jobsPerSecond(ctx context.Context) (float64, error) {
	var done atomic.Int64
	return r.withWorkers(ctx, func(ctx context.Context, current *river.Job[job]) error {
		err := pgx.BeginFunc(ctx, r.pool, func(tx pgx.Tx) error {
			_, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx, current)
			if err == nil {
				_, err = river.ClientFromContext[pgx.Tx](ctx).InsertTx(ctx, tx, job{}, nil)
			}
			return err
		})
		if err == nil {
			done.Add(1)
		}
		return err
	}, func(*riverClient) (float64, error) {
		before := done.Load()
		time.Sleep(*round)
		return float64(done.Load()-before) / round.Seconds(), nil
	})
}

// insertToStart returns the median time, in milliseconds, from inserting a job until a worker starts it.
func (r riverBaseline) insertToStart(ctx context.Context) (float64, error) {
	started := make(chan struct{}, 1)
	return r.withWorkers(ctx, func(context.Context, *river.Job[job]) error {
		started <- struct{}{}
		return nil
	}, func(client *riverClient) (float64, error) {
		return p50(wakes, func() (float64, error) {
			time.Sleep(betweenWakes)
			start := time.Now()
			_, err := client.Insert(ctx, job{}, nil)
			if err == nil {
				<-started
			}
			return millisecondsSince(start), err
		})
	})
}
