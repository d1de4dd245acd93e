package git

import (
	"slices"
	"strconv"
	"strings"
)

// Overview says how far one branch of a repository has come.
type Overview struct {
	// Origin has no password. Head is the branch's last commit with its subject, and is empty if it has none.
	Origin, Branch, Head string
	// Unpushed counts the branch's commits that origin is not known to have.
	Unpushed int
}

// Overview describes a branch. With "" it describes the one that is checked out.
func (g Client) Overview(branch string) (overview Overview, err error) {
	settings, err := g.ReadConfig()
	if err != nil {
		return overview, err
	}
	overview = Overview{Origin: PublicAddress(settings.OriginURL()), Branch: branch}
	if branch == "" {
		overview.Branch, err = g.Run("branch", "--show-current")
		if err != nil {
			return overview, err
		}
	}
	tip, err := g.Commit(branchRef(overview.Branch))
	if err != nil || tip == "" {
		return overview, err
	}
	overview.Head, err = g.Run("log", "-1", "--no-show-signature", "--format=%h %s", tip, "--")
	if err != nil {
		return overview, err
	}
	count, err := g.Run("rev-list", "--count", tip, "--not", "--remotes=origin", "--")
	if err != nil {
		return overview, err
	}
	overview.Unpushed, err = strconv.Atoi(count)
	return overview, err
}

// Branches returns the names of up to limit branches, here and on origin, the latest first. It leaves out those of tasks.
func (g Client) Branches(limit int) (names []string, err error) {
	refs, err := g.Run("for-each-ref", "--sort=-committerdate", "--format=%(refname)", "refs/heads/", "refs/remotes/origin/")
	for ref := range strings.FieldsSeq(refs) {
		name := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/origin/")
		if name != "HEAD" && !strings.HasPrefix(name, "baton/") && len(names) < limit && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, err
}
