package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"
)

// search compares a search among 20,000 open tasks with one among 2,000. The figure is that of the kind of word that grows most.
func search(ctx context.Context, pg *postgres, all *figures) error {
	var clients []*client
	for i, tasks := range []int{2000, 20_000} {
		s, err := pg.startInstance(ctx, fmt.Sprint("search", tasks))
		if err != nil {
			return err
		}
		defer s.stop()
		if err := cmp.Or(s.addTasks(ctx, tasks, "shop", `"ready": true`), s.vacuumAndCheckpoint(ctx)); err != nil {
			return err
		}
		clients = append(clients, s.connect(overREST))
		defer clients[i].close()
	}
	// Each copy of a task has the MD5 sum of its number in its title.
	queries := map[string]string{"a common word": "orders", "two common words": "export customers", "a rare word": "c4ca4238a0b9", "an absent word": "invoice"}
	worst := 0.0
	for kind, query := range queries {
		times, err := inTurns(clients, func(_ int, c *client) error {
			return errorOf(c.send("GET", "/api/v1/tasks?query="+url.QueryEscape(query), bearer(c.instance.manager), ""))
		})
		if err != nil {
			return err
		}
		all.add("a search for "+kind+" among 2,000, ms", times[0])
		all.add("a search for "+kind+" among 20,000, ms", times[1])
		worst = max(worst, times[1]/times[0])
	}
	all.add("search_20k_vs_2k", worst)
	return nil
}

// dependents compares the time of an accept that starts 2,000 tasks with the released binary's.
func dependents(ctx context.Context, pg *postgres, all *figures) error {
	released, err := releasedBinary()
	if err != nil {
		return err
	}
	for round := range *rounds {
		ours, err := timeAccept(ctx, pg, fmt.Sprint("dependents", round), *program)
		theirs, releasedErr := timeAccept(ctx, pg, fmt.Sprint("released_dependents", round), released)
		if err := cmp.Or(err, releasedErr); err != nil {
			return err
		}
		all.add("an accept with 2,000 dependents, ms", ours)
		all.add("that accept of the released binary, ms", theirs)
		all.add("dependents_2000_vs_released", ours/theirs)
	}
	return nil
}

func timeAccept(ctx context.Context, pg *postgres, name, binary string) (milliseconds float64, err error) {
	const count = 2000
	s, err := pg.startBinary(ctx, name, binary)
	if err != nil {
		return 0, err
	}
	defer s.stop()
	if err := s.post("/tasks", `{"project": "shop", "title": "First", "ready": true, "stages": [{"title": "Work"}]}`); err != nil {
		return 0, err
	}
	if err := cmp.Or(s.addTasks(ctx, count, "shop", `"ready": true, "depends_on": [1]`), s.vacuumAndCheckpoint(ctx)); err != nil {
		return 0, err
	}
	c := s.connect(overREST)
	defer c.close()
	held, err := c.claim(`"lease_seconds":60`)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	if err := c.reportAndAccept(held); err != nil {
		return 0, err
	}
	milliseconds = millisecondsSince(start)
	started, err := s.number(ctx, "SELECT count(*) FROM tasks WHERE status = 'ready'")
	if err == nil && started != count {
		err = fmt.Errorf("the accept started %g of %d tasks", started, count)
	}
	return milliseconds, err
}

// chain measures how the runner's time for a task grows where nothing lands: along a chain of 40 tasks, and with 5,000 task branches.
func chain(ctx context.Context, pg *postgres, all *figures) error {
	s, err := pg.startSite(ctx, "chain", *program, func(string) error { return nil })
	if err != nil {
		return err
	}
	defer s.stop()
	const batch = 5
	made := 0
	perTask := func(inChain bool) (float64, error) {
		for range batch {
			after := ""
			if inChain && made > 0 {
				after = fmt.Sprint(made)
			}
			made++
			task := fmt.Sprintf(`{"project": "shop", "title": "Work", "ready": true, "depends_on": [%s], "stages": [{"title": "Work"}]}`, after)
			if err := s.post("/tasks", task); err != nil {
				return 0, err
			}
		}
		seconds, err := s.work(ctx, 1, instantAgents("mktemp XXXXXXXX >&2"))
		return seconds / batch, err
	}
	times := make([]float64, 40/batch)
	for i := range times {
		if times[i], err = perTask(true); err != nil {
			return err
		}
	}
	all.add("a task at the start of a chain, s", times[0])
	all.add("chain_end_vs_start", times[len(times)-1]/times[0])

	few, err := perTask(false)
	_, branchErr := s.shell(ctx, `seq 1000 5999 | sed "s|.*|create refs/heads/baton/shop/& baton/shop/1|" | git update-ref --stdin`)
	many, manyErr := perTask(false)
	all.add("branches_5000_vs_none", many/few)
	return cmp.Or(err, branchErr, manyErr, s.requireAllDone(ctx))
}
