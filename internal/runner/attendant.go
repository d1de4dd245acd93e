package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/runner/doctor"
	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// lookInterval is how often an attendant looks at the machine's caches and repositories again. Sizing a cache reads all its folders.
const lookInterval = 5 * time.Minute

// attendant stands in for the person at a runner's terminal. It tells the server of the machine, and carries out people's orders.
type attendant struct {
	runner *runner
	role   *roleClient
	// work holds the orders that are under way, and the look at the machine.
	work sync.WaitGroup

	mu sync.Mutex
	// machine is what people are to be told, and changes counts its versions.
	machine runs.Machine
	changes int
	// syncs holds the last order about each project's repositories, by its slug.
	syncs map[string]runs.Sync
}

// startAttendant checks in with the server until stop is called. It does so once more then, since the runner may be stopping because
// its project has been deleted.
func (r *runner) startAttendant(ctx context.Context) (stop func()) {
	a := &attendant{runner: r, role: r.mainRole(), syncs: map[string]runs.Sync{}}
	a.change(func(machine *runs.Machine) {
		machine.Settings = r.machine.Config.Settings()
		machine.Settings.Parallel = r.options.Parallel
	})
	ctx, cancel := context.WithCancel(ctx)
	a.work.Go(func() { a.keepCheckingIn(ctx) })
	a.work.Go(func() { a.keepLooking(ctx) })
	if r.options.Examine {
		a.obey(ctx, runs.Order{Kind: runs.OrderDoctor})
	}
	return func() {
		cancel()
		a.work.Wait()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), announceTimeout)
		defer cancel()
		_, _ = a.checkIn(ctx, "", nil)
	}
}

func (a *attendant) change(edit func(*runs.Machine)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit(&a.machine)
	a.changes++
}

// report returns what people are to be told, with its version.
func (a *attendant) report() (runs.Machine, int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	machine := a.machine
	machine.Repositories = slices.Clone(machine.Repositories)
	for i, repository := range machine.Repositories {
		if last, ok := a.syncs[repository.Project]; ok {
			machine.Repositories[i].Sync = &last
		}
	}
	return machine, a.changes
}

// keepCheckingIn asks for orders, and sends the machine with that whenever it has changed. A check-in that fails is made up for by the next.
func (a *attendant) keepCheckingIn(ctx context.Context) {
	sent := 0
	pause := pollInterval / 4
	for retry.Sleep(ctx, pause) == nil {
		pause = runs.CheckInInterval
		machine, version := a.report()
		changed := &machine
		if version == sent {
			changed = nil
		}
		orders, err := a.checkIn(ctx, a.runner.options.Project, changed)
		if err != nil {
			continue
		}
		sent = version
		for _, order := range orders {
			a.obey(ctx, order)
			pause = pollInterval / 4
		}
	}
}

// checkIn returns the runner's orders, and removes what it keeps for projects that have been deleted.
func (a *attendant) checkIn(ctx context.Context, project string, machine *runs.Machine) ([]runs.Order, error) {
	m := a.runner.machine
	keeps := m.State.KeptProjects()
	args := runs.CheckInArgs{
		Name: m.Config.RunnerName(), Role: runs.RunRole(a.role.key.Role), Project: project, Machine: machine,
		Keeps: keeps[:min(len(keeps), workflow.MaxClaimProjects)],
	}
	result, err := a.role.key.Client.CheckIn(ctx, args)
	for _, deleted := range result.Deleted {
		removed, err := m.ForgetProject(deleted.Slug, deleted.DeletedAt)
		if err != nil {
			m.Say("Cannot remove the files of the deleted project %s: %v", deleted.Slug, err)
		} else if removed {
			m.Say("Removed the checkouts, caches and runs of the deleted project %s.", deleted.Slug)
			a.lookAtCaches()
		}
	}
	return result.Orders, err
}

// obey starts on an order, unless one of its kind is under way.
func (a *attendant) obey(ctx context.Context, order runs.Order) {
	var isBusy bool
	a.change(func(machine *runs.Machine) {
		if order.Kind == runs.OrderDoctor {
			isBusy = machine.Diagnosis.Running
			machine.Diagnosis.Running = true
			return
		}
		isBusy = a.syncs[order.Project].Running
		if !isBusy {
			a.syncs[order.Project] = runs.Sync{Kind: order.Kind, Running: true, At: time.Now()}
		}
	})
	switch {
	case isBusy:
	case order.Kind == runs.OrderDoctor:
		a.work.Go(func() { a.examine(ctx) })
	default:
		a.work.Go(func() {
			outcome := a.sync(ctx, order)
			a.lookAtRepositories(ctx)
			a.change(func(*runs.Machine) { a.syncs[order.Project] = outcome })
		})
	}
}

// examine runs doctor, which asks no model.
func (a *attendant) examine(ctx context.Context) {
	r := a.runner
	found := doctor.NewDiagnosis()
	doctor.Diagnose(ctx, r.machine, doctor.Options{Server: r.options.Server, Project: r.options.Project}, found)
	diagnosis := runs.Diagnosis{At: new(time.Now()), Steps: found.Steps}
	for _, warning := range found.Warnings {
		diagnosis.Warnings = append(diagnosis.Warnings, r.machine.Redact(warning))
	}
	a.lookAtCaches()
	a.change(func(machine *runs.Machine) { machine.Diagnosis = diagnosis })
}
