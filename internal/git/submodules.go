package git

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// checkedOutSubmodule is the commit that a submodule was last seen at, and when the runner checked it out.
type checkedOutSubmodule struct {
	Commit string
	At     time.Time
	// Moved is true if a program has put it at Commit, until that is known to be a commit which others can fetch.
	Moved bool `json:",omitempty"`
}

// UpdateSubmodules checks out each submodule at the commit that the checkout names, with the submodules inside it.
//
// An agent can write .gitmodules, so the checkout's copy is never read. A submodule comes from the user's own checkout of it, or else
// from the address in the user's config or in the .gitmodules of the user's HEAD or of base. It returns the paths that none of these knows.
func (c *Checkout) UpdateSubmodules(ctx context.Context, base string) (unknown []string, err error) {
	links, err := c.git().submoduleLinks()
	if err != nil || len(links) == 0 {
		return nil, err
	}
	known, err := c.trustedSubmodules(base)
	if err != nil {
		return nil, err
	}
	if c.Submodules == nil {
		c.Submodules = map[string]checkedOutSubmodule{}
	}
	for _, path := range slices.Sorted(maps.Keys(links)) {
		address, isKnown := known[path]
		if !isKnown {
			unknown = append(unknown, path)
			continue
		}
		if address == "" || c.Submodules[path].Commit == links[path] {
			continue
		}
		hasWork, err := c.hasWorkInSubmodule(path)
		if err != nil {
			return nil, err
		}
		if hasWork {
			continue
		}
		if err := c.checkOutSubmodule(ctx, path, links[path], address, true); err != nil {
			const advice = "Push that commit, or set the submodule's update to none in git's config"
			return nil, fmt.Errorf("the submodule %s cannot be checked out at %.12s. %s: %w", path, links[path], advice, err)
		}
		c.Submodules[path] = checkedOutSubmodule{Commit: links[path], At: time.Now()}
	}
	return unknown, c.saveState()
}

// trustedSubmodules returns the address of each submodule that the user or the base knows, by path.
func (c *Checkout) trustedSubmodules(base string) (map[string]string, error) {
	origin := cmp.Or(c.repo.OriginURL(), c.repo.Dir)
	trusted, err := c.repo.commits(base, trackingRef(base), "HEAD")
	if err != nil {
		return nil, err
	}
	return c.repo.submoduleAddresses(c.repo.Config, origin, distinct(trusted)...)
}

// hasWorkInSubmodule reports whether programs have made commits or changes in a submodule, which exist nowhere else.
func (c *Checkout) hasWorkInSubmodule(dir string) (bool, error) {
	if !c.prepared() {
		return false, nil
	}
	record, isKnown := c.Submodules[dir]
	if !isKnown {
		paths, err := c.pathsIn(dir)
		return len(paths) > 0, err
	}
	changed, err := c.changesInSubmodule(dir, record.Commit)
	return record.Moved || len(changed) > 0, err
}

// checkOutSubmodule makes a new repository at dir, a path below the top of the checkout. It runs no git in one that an agent could have
// configured. fromUser is false for an address that a submodule names, which git then refuses if it is a local path.
func (c *Checkout) checkOutSubmodule(ctx context.Context, dir, commit, address string, fromUser bool) error {
	git, err := c.newSubmodule(dir, address, commit)
	if err != nil {
		return err
	}
	usersCopy := filepath.Join(c.repo.Dir, dir, ".git")
	if isMissing(usersCopy) || git.fetch(ctx, "--update-shallow", usersCopy, commit) != nil {
		remote := git
		if !fromUser {
			remote = git.withEnv("GIT_PROTOCOL_FROM_USER=0")
		}
		if err := remote.fetch(ctx, "origin", commit); err != nil {
			return err
		}
	}
	if err := git.runRemote(ctx, "checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	links, err := git.submoduleLinks()
	if err != nil || len(links) == 0 {
		return err
	}
	config, err := git.ReadConfig()
	if err != nil {
		return err
	}
	addresses, err := git.submoduleAddresses(config, address, commit)
	if err != nil {
		return err
	}
	for _, inner := range slices.Sorted(maps.Keys(links)) {
		if addresses[inner] == "" {
			continue
		}
		if err := c.checkOutSubmodule(ctx, path.Join(dir, inner), links[inner], addresses[inner], false); err != nil {
			return err
		}
	}
	return nil
}

// newSubmodule replaces whatever is at dir with an empty repository that can hold commit and whose origin is address, and returns a client for it.
func (c *Checkout) newSubmodule(dir, address, commit string) (Client, error) {
	git := Client{Dir: filepath.Join(c.top, dir), Env: c.repo.Env}
	root, err := os.OpenRoot(c.top)
	if err != nil {
		return git, err
	}
	defer root.Close()
	if err := root.RemoveAll(dir); err != nil {
		return git, err
	}
	if err := root.MkdirAll(dir, 0o755); err != nil {
		return git, err
	}
	if err := git.do("init", "--quiet", "--template=", "--object-format="+objectFormatOf(commit)); err != nil {
		return git, err
	}
	// Programs can read this config.
	shown := withoutLogins(address)
	return git.withHiddenLogin(shown, address), git.do("config", "--", "remote.origin.url", shown)
}

// submoduleAddresses returns the address of each submodule in the .gitmodules of these commits, by path. The first commit that has a
// path counts, and config overrides them all. The address is "" for a submodule whose update is none.
func (g Client) submoduleAddresses(config Config, origin string, commits ...string) (map[string]string, error) {
	var names []string
	for _, commit := range commits {
		names = append(names, commit+":.gitmodules")
	}
	blobs, err := g.objects(names...)
	if err != nil {
		return nil, err
	}
	addresses := map[string]string{}
	for _, blob := range distinct(blobs) {
		committed, err := g.readConfig("--blob=" + blob)
		if err != nil {
			return nil, err
		}
		for _, key := range slices.Sorted(maps.Keys(committed)) {
			section, isPath := strings.CutSuffix(key, ".path")
			path := committed[key]
			if _, seen := addresses[path]; seen || !isPath || !strings.HasPrefix(section, "submodule.") {
				continue
			}
			addresses[path] = ""
			if cmp.Or(config[section+".update"], committed[section+".update"]) != "none" {
				addresses[path] = resolveAddress(origin, cmp.Or(config[section+".url"], committed[section+".url"]))
			}
		}
	}
	return addresses, nil
}

// resolveAddress returns a submodule's address, which is relative to origin if it starts with ./ or ../.
func resolveAddress(origin, address string) string {
	if !strings.HasPrefix(address, "./") && !strings.HasPrefix(address, "../") {
		return address
	}
	origin = strings.TrimSuffix(origin, "/")
	address = path.Clean(address)
	separator := "/"
	for strings.HasPrefix(address, "../") {
		address = strings.TrimPrefix(address, "../")
		if end := strings.LastIndexAny(origin, "/:"); end >= 0 {
			separator = origin[end : end+1]
			origin = origin[:end]
		}
	}
	return origin + separator + address
}
