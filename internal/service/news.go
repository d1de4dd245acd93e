package service

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

const (
	// newsPause gathers the news of many moves into one NOTIFY; one in each commit would serialise them.
	newsPause = 20 * time.Millisecond
	// openingsPerBulletin keeps a payload under PostgreSQL's 8,000 bytes.
	openingsPerBulletin = 50
)

// news is what this replica has committed and not yet told the others.
type news struct {
	mu       sync.Mutex
	openings map[opening]bool
	pending  chan struct{}
}

// bulletin is the payload of a notification. Any bulletin may mean that the feed has grown.
type bulletin struct {
	Replica  string
	Openings []opening
}

func (n *news) poke() {
	select {
	case n.pending <- struct{}{}:
	default:
	}
}

func (n *news) add(o opening) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.openings == nil {
		n.openings = map[opening]bool{}
	}
	n.openings[o] = true
	n.poke()
}

func (n *news) take() []opening {
	n.mu.Lock()
	defer n.mu.Unlock()
	openings := slices.Collect(maps.Keys(n.openings))
	clear(n.openings)
	return openings
}

// spread follows a move's commit. Even a comment wakes a waiter, who may have skipped the task while it was locked.
func (s *Service) spread(move *workflow.Move) {
	if offer := move.Task.Offer(); offer != workflow.OfferNothing {
		s.announce(opening{offer, move.Project.Slug})
	}
	if move.Project.MaxActive > 0 && move.Before != nil && move.Before.Claim != nil && move.Task.Claim == nil {
		s.announce(opening{workflow.OfferWork, move.Project.Slug})
	}
	s.news.poke()
}

func (s *Service) announce(o opening) {
	s.waiters.wake(o)
	s.news.add(o)
}

func (s *Service) announceNews(ctx context.Context) {
	retry.Every(ctx, newsPause, s.log, "tell other replicas", func(ctx context.Context) error {
		select {
		case <-s.news.pending:
			return s.publish(ctx, s.news.take())
		case <-ctx.Done():
			return nil
		}
	})
}

// publish numbers the new journal entries and tells the other replicas.
func (s *Service) publish(ctx context.Context, openings []opening) error {
	var stamped int64
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if stamped, err = tx.NumberNewEvents(); err != nil {
			return err
		}
		batches := slices.Collect(slices.Chunk(openings, openingsPerBulletin))
		if len(batches) == 0 && stamped > 0 {
			batches = append(batches, nil)
		}
		for _, batch := range batches {
			payload, err := json.Marshal(bulletin{Replica: s.replica, Openings: batch})
			if err != nil {
				return err
			}
			tx.Notify(string(payload))
		}
		return nil
	})
	if stamped > 0 {
		s.feedGrew.send()
	}
	return err
}

func (s *Service) listen(ctx context.Context) error {
	return s.store.Listen(ctx, func(payload string) {
		var b bulletin
		if json.Unmarshal([]byte(payload), &b) != nil || b.Replica == s.replica {
			return
		}
		for _, o := range b.Openings {
			s.waiters.wake(o)
		}
		s.feedGrew.send()
	})
}

// poll makes up for news that never came: from a host command, a crashed replica or a cut connection.
func (s *Service) poll(context.Context) error {
	s.waiters.wakeEachLine()
	s.news.poke()
	s.feedGrew.send()
	return nil
}

// broadcast wakes everyone who has asked for its channel.
type broadcast struct {
	mu      sync.Mutex
	current chan struct{}
}

func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		b.current = make(chan struct{})
	}
	return b.current
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		close(b.current)
		b.current = nil
	}
}
