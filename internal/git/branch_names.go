package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/workflow"
)

// This file names tasks' branches. Projects of one name on several servers can share an origin, and each numbers its tasks from 1.
// So the first to push reserves baton/<project>/ with a ref on origin, and each other one uses a folder of its own.

const (
	ownersRefPrefix = "refs/baton/owners/"
	// ownerTrailer gives the project's ID in the commit of such a ref.
	ownerTrailer = "Baton-Owner"
)

// branchNames says where the branches of the project go that a repository was opened for.
type branchNames struct {
	project   string
	createdAt time.Time
	// isApart is true if they go into the project's own folder, and isDecided if no push can change that any more.
	isApart, isDecided bool
}

// id tells the project from any of its name on another server. It stays the same through a backup and a restore.
func (n branchNames) id() string {
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, n.project, n.createdAt.UnixMicro())))
}

func usualFolder(project string) string { return "baton/" + project + "/" }

func (n branchNames) ownFolder() string { return usualFolder(n.project + "-" + n.id()) }

// BranchFolder returns what the names of a project's branches start with.
func (r *Repo) BranchFolder(project string) string {
	if r.names.isApart && project == r.names.project {
		return r.names.ownFolder()
	}
	return usualFolder(project)
}

// TaskBranch returns the name of the branch that holds a task's work.
func (r *Repo) TaskBranch(task workflow.TaskRef) string {
	project, number := task.Split()
	return r.BranchFolder(project) + strconv.FormatInt(number, 10)
}

// HasBranchesApart reports whether the project's branches cannot have the usual names.
func (r *Repo) HasBranchesApart() bool { return r.names.isApart }

// ShareFor says that the project's branches go to origin. From then on their names keep clear of any other server's, as far as the
// last fetch tells.
func (r *Repo) ShareFor(project workflow.Project) error {
	r.names = branchNames{project: project.Slug, createdAt: project.CreatedAt}
	return r.readBranchNames()
}

func (r *Repo) readBranchNames() error {
	names := &r.names
	if names.project == "" {
		return nil
	}
	q := &inquiry{repo: r}
	owner := strings.TrimSpace(q.run("for-each-ref", "--format=%(trailers:key="+ownerTrailer+",valueonly)", ownersRefPrefix+names.project))
	if owner != "" {
		names.isApart = owner != names.id()
		names.isDecided = true
		return q.err
	}
	hasOwnFolder := q.run("for-each-ref", "--count=1", trackingRef(names.ownFolder())) != ""
	names.isApart = names.isApart || hasOwnFolder || q.hasOlderTaskBranch(*names)
	names.isDecided = names.isApart
	return q.err
}

// hasOlderTaskBranch reports whether origin has a task's branch in the usual folder that a runner wrote before the project existed.
// Such a branch belongs to another server, whose runners have not reserved the folder.
func (q *inquiry) hasOlderTaskBranch(names branchNames) bool {
	format := "--format=%(committerdate:unix) %(trailers:key=" + roundTrailer + ",valueonly,separator=%x20)"
	for line := range strings.Lines(q.run("for-each-ref", format, trackingRef(usualFolder(names.project)))) {
		date, round, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, err := strconv.ParseInt(date, 10, 64)
		if err == nil && round != "" && seconds < names.createdAt.Unix() {
			return true
		}
	}
	return false
}

// refRefused matches what a push prints when origin lets the user in, but does not take the ref.
var refRefused = regexp.MustCompile(`\[remote rejected\]`)

// ReserveBranchNames decides the names of the project's branches, unless that has been done. Call it after a fetch, and before a branch
// is written. Where origin takes no reservation, the project's own folder is the safe one.
func (r *Repo) ReserveBranchNames(ctx context.Context) error {
	if r.names.project == "" || r.names.isDecided {
		return nil
	}
	tree, err := r.Run("mktree")
	if err != nil {
		return err
	}
	message := fmt.Sprintf("Reserve the branches under %s for one server\n\n%s: %s", usualFolder(r.names.project), ownerTrailer, r.names.id())
	commit, err := r.CommitTree(tree, message)
	if err != nil {
		return err
	}
	ref := ownersRefPrefix + r.names.project
	pushErr := r.pushToOrigin(ctx, "--force-with-lease="+ref+":", commit+":"+ref)
	if IsOutage(pushErr) {
		return pushErr
	}
	// Another runner may have been faster, of this server or of another.
	if err := r.Fetch(ctx); err != nil {
		return errors.Join(pushErr, err)
	}
	switch {
	case r.names.isDecided:
		return nil
	case pushErr == nil || hasPrinted(pushErr, refRefused):
		r.names.isApart = true
		r.names.isDecided = true
		return nil
	default:
		return pushErr
	}
}
