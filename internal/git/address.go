package git

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// This file compares the addresses of repositories, which one repository has several of.

// scpAddress matches git's short form of an SSH address. Its groups are the host and the path.
var scpAddress = regexp.MustCompile(`^(?:[^/@]+@)?([^/:]+):(.*)$`)

// location is the part of an address that says which repository it names.
type location struct {
	// host is empty for a repository on disk.
	host, port, path string
	overHTTP         bool
}

func locationOf(address string) location {
	var found location
	parsed, err := url.Parse(address)
	short := scpAddress.FindStringSubmatch(address)
	switch {
	case err == nil && strings.Contains(address, "://"):
		found = location{host: parsed.Hostname(), port: parsed.Port(), path: parsed.Path, overHTTP: strings.HasPrefix(parsed.Scheme, "http")}
		if usual := map[string]string{"http": "80", "https": "443", "ssh": "22"}[parsed.Scheme]; found.port == usual {
			found.port = ""
		}
	case short != nil:
		found = location{host: short[1], path: short[2]}
	default:
		found = location{path: address}
	}
	found.path = strings.Trim(strings.TrimSuffix(path.Clean("/"+found.path), ".git"), "/")
	if found.host != "" {
		// Forges ignore the letter case of a repository's name.
		found.host = strings.ToLower(found.host)
		found.path = strings.ToLower(found.path)
	}
	return found
}

// SameRepository reports whether two addresses name one repository, whatever their protocols, logins and .git endings.
// A port counts only within one protocol, since a forge serves SSH on another port than its pages.
func SameRepository(address, other string) bool {
	a, b := locationOf(address), locationOf(other)
	samePort := a.port == b.port || a.overHTTP != b.overHTTP
	return a.path != "" && a.host == b.host && a.path == b.path && samePort
}

// RepositoryName returns the last part of a repository's address, in lower case. Its forks and mirrors usually have the same.
func RepositoryName(address string) string {
	return strings.ToLower(path.Base(locationOf(address).path))
}

// PublicAddress returns an address without its password, and over HTTP also without its user and its query. Each can hold a token.
func PublicAddress(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return address
	}
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndex(authority, "@")
	if strings.HasPrefix(strings.ToLower(scheme), "http") {
		public, _, _ := strings.Cut(rest[at+1:], "?")
		return scheme + "://" + public
	}
	if at < 0 {
		return address
	}
	user, _, _ := strings.Cut(authority[:at], ":")
	return scheme + "://" + user + rest[at:]
}

// Remotes holds the addresses of a repository's remotes, without their passwords.
type Remotes struct {
	// Origin has origin's address as it is configured, and then as the user's insteadOf rules make it, if that differs.
	Origin []string
	// All has those of every remote.
	All []string
}

// Remotes reads the addresses of the repository's remotes. One that is a relative path is made absolute.
func (g Client) Remotes() (Remotes, error) {
	var remotes Remotes
	settings, err := g.listSettings()
	if err != nil {
		return remotes, err
	}
	hasRules := false
	for _, s := range settings {
		if s.isRemoteAddress() && s.value != "" {
			remotes.All = append(remotes.All, g.shownAddress(s.value))
		}
		hasRules = hasRules || strings.HasSuffix(s.name, ".insteadof")
	}
	config := configOf(settings)
	if config.OriginURL() == "" {
		return remotes, nil
	}
	remotes.Origin = []string{g.shownAddress(config.OriginURL())}
	if !hasRules {
		return remotes, nil
	}
	rewritten, err := g.Run("ls-remote", "--get-url", "origin")
	if err != nil {
		return remotes, err
	}
	remotes.Origin = distinct(append(remotes.Origin, g.shownAddress(rewritten)))
	return remotes, nil
}

func (g Client) shownAddress(address string) string {
	isRelativePath := !strings.Contains(address, "://") && !scpAddress.MatchString(address) && !filepath.IsAbs(address)
	if isRelativePath {
		return filepath.Join(g.Dir, address)
	}
	return PublicAddress(address)
}

// OriginForOthers returns the address under which other machines know origin, or "" if there is no origin. A short name that one of
// the user's rules expands is given in full.
func (r Remotes) OriginForOthers() string {
	for _, address := range r.Origin {
		if strings.Contains(address, "://") || strings.Contains(address, "@") {
			return address
		}
	}
	if len(r.Origin) == 0 {
		return ""
	}
	return r.Origin[len(r.Origin)-1]
}

// HasOrigin reports whether origin is the repository at this address.
func (r Remotes) HasOrigin(address string) bool {
	for _, own := range r.Origin {
		if SameRepository(own, address) {
			return true
		}
	}
	return false
}

// Contradict reports whether the remotes are those of another repository than the one at this address: there are some, and none has
// its name. A fork, a mirror and a host under an SSH alias keep the name, and so do not count as another.
func (r Remotes) Contradict(address string) bool {
	for _, own := range r.All {
		if RepositoryName(own) == RepositoryName(address) {
			return false
		}
	}
	return len(r.All) > 0 && !r.HasOrigin(address)
}
