package runner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/batonqueue/baton/internal/forge"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/workflow"
)

// watcher looks after the stages that wait for their base to move, and the landings that wait for a pull request. It holds no claim, so any
// number of runners may watch. It records a merge, and for any other change only puts the stage back in the queue, where one holder acts on it.
type watcher struct {
	machine *machine.Machine
	// project limits the watcher to one project, unless it is empty.
	project string
	role    *roleClient
	moved   atomic.Bool

	mu sync.Mutex
	// quietUntil is when the forge's rate limit ends.
	quietUntil time.Time
	// lastFailure holds what was last said of each task that could not be watched, so that it is said once.
	lastFailure map[workflow.TaskRef]string
}

// startWatcher looks at what waits at the config's interval, until stop is called.
func (r *runner) startWatcher(ctx context.Context) (w *watcher, stop func()) {
	w = &watcher{machine: r.machine, project: r.options.Project, role: r.mainRole()}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		w.look(ctx)
		for retry.Sleep(ctx, time.Duration(w.machine.Config.WatchInterval)) == nil {
			w.look(ctx)
		}
	})
	return w, func() {
		cancel()
		watching.Wait()
	}
}

// hasMoved looks now, and reports whether the watcher has moved any stage since the last call. A runner asks before it
// stops for want of work.
func (w *watcher) hasMoved(ctx context.Context) bool {
	w.look(ctx)
	return w.moved.Swap(false)
}

// look looks at each waiting stage and each watched landing once.
func (w *watcher) look(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// Each project's repository is fetched once for all its tasks.
	repos := map[string]func() (*git.Repo, error){}
	failures := map[workflow.TaskRef]string{}
	watch := func(project string, task workflow.TaskRef, lookAt func(*git.Repo) error) {
		if repos[project] == nil {
			repos[project] = sync.OnceValues(func() (*git.Repo, error) { return w.fetchRepository(ctx, project) })
		}
		repo, err := repos[project]()
		if err == nil {
			err = lookAt(repo)
		}
		if limit, limited := errors.AsType[*forge.RateLimitError](err); limited {
			w.quietUntil = time.Now().Add(limit.Wait)
		}
		if err != nil && ctx.Err() == nil {
			failures[task] = err.Error()
		}
	}

	// The runner's claims report a server that is away, and the next look asks again.
	waiting, _ := w.role.key.Client.AllBaseWaits(ctx, w.project)
	for _, stage := range waiting {
		if w.role.lands || stage.Kind != workflow.LandStage {
			watch(stage.Project, stage.TaskRef, func(repo *git.Repo) error { return w.lookAtBase(ctx, stage, repo) })
		}
	}
	if w.role.lands {
		landings, _ := w.role.key.Client.AllLandings(ctx, w.project)
		for _, landing := range landings {
			watch(landing.Project, landing.TaskRef, func(repo *git.Repo) error { return w.lookAtLanding(ctx, landing, repo) })
		}
	}
	w.sayNewFailures(failures)
}

// sayNewFailures says why tasks could not be watched, unless it said the same at the last look.
func (w *watcher) sayNewFailures(failures map[workflow.TaskRef]string) {
	for _, task := range slices.Sorted(maps.Keys(failures)) {
		if w.lastFailure[task] != failures[task] {
			w.machine.Say("%s cannot be watched: %s", task, failures[task])
		}
	}
	w.lastFailure = failures
}

func (w *watcher) fetchRepository(ctx context.Context, slug string) (*git.Repo, error) {
	read, err := w.role.key.Client.BriefProject(ctx, slug)
	if err != nil {
		return nil, err
	}
	return w.machine.FetchedRepository(ctx, read.Project)
}

// lookAtBase tells the server if the base that a stage waits for has moved.
func (w *watcher) lookAtBase(ctx context.Context, stage workflow.WaitingStage, repo *git.Repo) error {
	base, err := w.baseOf(stage.Branch, repo)
	if err != nil || base == "" || base == stage.Commit {
		return err
	}
	args := workflow.BaseMovedArgs{OnStage: workflow.OnStageID(stage.StageID), Commit: base}
	args.Agent = w.role.agentName
	result, err := w.role.key.Client.BaseMoved(ctx, args)
	if err != nil || result.Stage.WaitsForBase() {
		return err
	}
	w.moved.Store(true)
	w.machine.Say("%s The base has moved.", stage.TaskRef)
	return nil
}

// lookAtLanding tells the server of the step that the landing calls for, if any.
func (w *watcher) lookAtLanding(ctx context.Context, landing workflow.WatchedLanding, repo *git.Repo) error {
	step, err := w.nextStep(ctx, landing, repo)
	// A refusal lasts until someone mends it. A holder meets it too, and turns it into a question that a person sees.
	if wraps[*forge.RefusalError](err) && landing.Suspended && landing.Status == workflow.Pending {
		step = resumeStep("The forge refuses the runner: " + err.Error())
	} else if err != nil {
		return err
	}
	if step.Step == "" {
		return nil
	}
	step.Stage = workflow.StageRefOfID(landing.StageID)
	step.Agent = w.role.agentName
	step.Detail = w.machine.Redact(step.Detail)
	if _, err := w.role.key.Client.Land(ctx, step); err != nil {
		return err
	}
	w.moved.Store(true)
	w.machine.Say("%s %s", landing.TaskRef, texts.Excerpt(step.Detail, 2*workflow.MaxTitleChars))
	return nil
}
