package runs

import (
	"cmp"
	"slices"
	"time"
)

// Announcement is the last thing that a runner said about one role, with what that role holds now.
type Announcement struct {
	Name, Project string
	ProjectPaused bool
	KeyProjects   []string
	RunnerRole
	Holds  []RunnerHold
	SeenAt time.Time
	// Age is the time since SeenAt, by the database's clock.
	Age time.Duration
}

// RunnersOf joins the announcements with the same name and project into runners, sorted by name. They must come newest first.
func RunnersOf(announcements []Announcement) []*Runner {
	runners := []*Runner{}
	known := map[[2]string]*Runner{}
	for _, a := range announcements {
		key := [2]string{a.Name, a.Project}
		runner := known[key]
		if runner == nil {
			runner = &Runner{Name: a.Name, Project: a.Project, SeenAt: a.SeenAt, Holds: []RunnerHold{}, keyProjects: a.KeyProjects}
			runner.Status, runner.Reason = a.status()
			known[key] = runner
			runners = append(runners, runner)
		}
		runner.add(a)
	}
	for _, a := range announcements {
		runner := known[[2]string{a.Name, a.Project}]
		if a.ProjectPaused && runner.Status == RunnerIdle {
			runner.Status = RunnerPaused
			runner.Reason = "Its project is paused or archived."
		}
	}
	slices.SortFunc(runners, func(a, b *Runner) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Project, b.Project)) })
	return runners
}

func (a Announcement) status() (status RunnerStatus, reason string) {
	switch {
	case a.Stopped != "":
		return RunnerStopped, a.Stopped
	case a.Age > offlineAfter:
		return RunnerOffline, ""
	case a.Fault != "":
		return RunnerNeedsPerson, a.Fault
	case a.Paused != "":
		return RunnerPaused, a.Paused
	case len(a.Holds) > 0:
		return RunnerWorking, ""
	default:
		return RunnerIdle, ""
	}
}

func (s RunnerStatus) alive() bool { return s != RunnerStopped && s != RunnerOffline }

// add adds a role, unless that is left over from an earlier start of the runner. The status that says most about it wins.
func (r *Runner) add(a Announcement) {
	status, reason := a.status()
	leftOver := r.SeenAt.Sub(a.SeenAt) > offlineAfter || r.Status.alive() && !status.alive()
	if leftOver {
		return
	}
	ranking := []RunnerStatus{RunnerIdle, RunnerWorking, RunnerPaused, RunnerNeedsPerson}
	if slices.Index(ranking, status) > slices.Index(ranking, r.Status) {
		r.Status = status
		r.Reason = reason
	}
	r.Roles = append(r.Roles, a.RunnerRole)
	r.Holds = append(r.Holds, a.Holds...)
	// The worker comes first.
	slices.SortStableFunc(r.Roles, func(a, b RunnerRole) int { return cmp.Compare(b.Role, a.Role) })
}
