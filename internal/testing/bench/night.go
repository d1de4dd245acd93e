package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	nightTasks    = 24
	acceptedTasks = 32
	nightParallel = 2

	// addsATest is the worker's script. A task that is told to break the suite does so, and its repair undoes that.
	addsATest = `if test $AGENT_JOB = repair; then rm -f broken; else if grep -q BREAK; then touch broken; fi; mkdir -p tests; ` +
		`echo "test 1 = 1" > $(mktemp tests/XXXXXXXX)_test.sh; rm -f tests/????????; fi`
	slowSuite = "checks: {test: [sh, -c, 'sleep 5; test ! -e broken']}\nland: true\n"
)

// nightScene prepares a site, has its runner land some tasks, and returns how many that lands in an hour.
type nightScene struct {
	name string
	play func(context.Context, site) (perHour float64, err error)
}

// night compares how fast tasks land with the released binary. Each scene is played once. The release mostly sleeps in its suite,
// so its three scenes run beside today's, which run one after another.
func night(ctx context.Context, pg *postgres, all *figures) error {
	released, err := releasedBinary()
	if err != nil {
		return err
	}
	scenes := []nightScene{{"night", wholeNight}, {"landing", landAccepted(-1)}, {"landing_one_bad", landAccepted(acceptedTasks / 3)}}
	var releasedScenes errgroup.Group
	ours, theirs := make([]nightResult, len(scenes)), make([]nightResult, len(scenes))
	for i, scene := range scenes {
		releasedScenes.Go(func() (err error) {
			theirs[i], err = scene.measure(ctx, pg, "released_", released)
			return err
		})
	}
	for i, scene := range scenes {
		if ours[i], err = scene.measure(ctx, pg, "", *program); err != nil {
			break
		}
	}
	if err := cmp.Or(err, releasedScenes.Wait()); err != nil {
		return err
	}
	for i, scene := range scenes {
		all.add(scene.name+", tasks an hour", ours[i].perHour)
		all.add(scene.name+" of the released binary, tasks an hour", theirs[i].perHour)
		all.add(scene.name+"_vs_released", ours[i].perHour/theirs[i].perHour)
	}
	all.add("suite runs per task of the released binary", theirs[0].suiteRuns/nightTasks)
	all.add("suite_runs_per_task", ours[0].suiteRuns/nightTasks)
	return flakyNight(ctx, pg, all)
}

type nightResult struct{ perHour, suiteRuns float64 }

func (n nightScene) measure(ctx context.Context, pg *postgres, prefix, binary string) (result nightResult, err error) {
	s, err := pg.startLandingSite(ctx, prefix+n.name, binary)
	if err != nil {
		return result, err
	}
	defer s.stop()
	if result.perHour, err = n.play(ctx, s); err != nil {
		return result, err
	}
	result.suiteRuns, err = s.number(ctx, "SELECT count(*) FROM runs WHERE role = 'check'")
	return result, cmp.Or(err, s.requireAllDone(ctx))
}

func (p *postgres) startLandingSite(ctx context.Context, name, binary string) (site, error) {
	s, err := p.startSite(ctx, name, binary, func(string) error { return nil })
	if err != nil {
		return s, err
	}
	// The release has no scope for landing.
	if binary == *program {
		if s.worker, err = s.run(ctx, "", "key", "create", "--name", "lander", "--scopes", "tasks:work,tasks:land"); err != nil {
			return s, err
		}
	}
	return s, s.exec(ctx, "UPDATE projects SET landing = 'merge', landing_checks = '{test}'")
}

func specs(count int) []string { return slices.Repeat([]string{"Add a test."}, count) }

func perHour(tasks int, seconds float64) float64 { return float64(tasks) * 3600 / seconds }

func wholeNight(ctx context.Context, s site) (float64, error) {
	if err := s.queue(`["test"]`, specs(nightTasks)...); err != nil {
		return 0, err
	}
	seconds, err := s.work(ctx, nightParallel, instantAgents(addsATest)+slowSuite)
	return perHour(nightTasks, seconds), err
}

// landAccepted returns the scene in which all tasks are accepted before the clock starts. The one at the index bad fails the check.
func landAccepted(bad int) func(context.Context, site) (float64, error) {
	return func(ctx context.Context, s site) (float64, error) {
		tasks := specs(acceptedTasks)
		if bad >= 0 {
			tasks[bad] = "BREAK the suite."
		}
		if err := s.queue("[]", tasks...); err != nil {
			return 0, err
		}
		if _, err := s.work(ctx, nightParallel, instantAgents(addsATest)); err != nil {
			return 0, err
		}
		seconds, err := s.work(ctx, nightParallel, instantAgents(addsATest)+slowSuite)
		return perHour(acceptedTasks, seconds), err
	}
}

// flakyNight counts the agents' runs where the suite fails every fourth time. The suite counts in a file, and so runs with no sandbox.
func flakyNight(ctx context.Context, pg *postgres, all *figures) error {
	const tasks = 12
	s, err := pg.startLandingSite(ctx, "flaky", *program)
	if err != nil {
		return err
	}
	defer s.stop()
	if err := s.queue(`["test"]`, specs(tasks)...); err != nil {
		return err
	}
	suite := fmt.Sprintf(`echo $$ >> %s/runs; test $(($(grep -nx $$ %[1]s/runs | tail -1 | cut -d: -f1) %% 4)) != 0`, s.home)
	config := fmt.Sprintf("%schecks: {test: [sh, -c, %q]}\nland: true\nsandbox: 'off'\n", instantAgents(addsATest), suite)
	if _, err := s.work(ctx, nightParallel, config); err != nil {
		return err
	}
	runs, err := s.number(ctx, "SELECT count(*) FROM runs WHERE role IN ('worker', 'reviewer')")
	all.add("agent_runs_per_task_flaky", runs/tasks)
	return cmp.Or(err, s.requireAllDone(ctx))
}
