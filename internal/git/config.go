package git

import (
	"cmp"
	"slices"
	"strings"
)

// Config holds git's settings as they apply in one directory, by their names as git config --list prints them.
type Config map[string]string

// ReadConfig returns the settings of the system, the user and the repository together.
func (g Client) ReadConfig() (Config, error) { return g.readConfig() }

// readConfig returns the settings that git config lists with these further arguments.
func (g Client) readConfig(source ...string) (Config, error) {
	settings, err := g.listSettings(source...)
	return configOf(settings), err
}

// setting is one value of a name, which may have several.
type setting struct{ name, value string }

func (s setting) isRemoteAddress() bool {
	return strings.HasPrefix(s.name, "remote.") && strings.HasSuffix(s.name, ".url")
}

// listSettings returns all that git config lists with these further arguments, in its order.
func (g Client) listSettings(source ...string) (settings []setting, err error) {
	entries, err := g.list(append([]string{"config", "-z", "--list"}, source...)...)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		settings = append(settings, setting{name, value})
	}
	return settings, nil
}

// configOf keeps the value of each name that git goes by. That is the last, but of a remote's addresses it is the first: git fetches
// from that one, and only pushes to the others. An empty address cancels those before it.
func configOf(settings []setting) Config {
	config := Config{}
	for _, s := range settings {
		isFurtherAddress := s.isRemoteAddress() && s.value != "" && config[s.name] != ""
		if !isFurtherAddress {
			config[s.name] = s.value
		}
	}
	return config
}

// OriginURL returns the address of origin as it is configured, or "".
func (c Config) OriginURL() string { return c["remote.origin.url"] }

// Signs reports whether the settings ask for signed commits.
func (c Config) Signs() bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c["commit.gpgsign"]))
}

// The identity that commits get where git has none.
const (
	fallbackName  = "Baton"
	fallbackEmail = "baton@localhost"
)

// WithIdentity returns a Client that can commit: as the user if git has an identity configured, and otherwise as Baton.
func (g Client) WithIdentity() (Client, error) {
	config, err := g.ReadConfig()
	if err != nil {
		return g, err
	}
	return g.withIdentityFrom(config), nil
}

func (g Client) withIdentityFrom(config Config) Client {
	name := cmp.Or(g.variable("GIT_COMMITTER_NAME"), config["committer.name"], config["user.name"])
	email := cmp.Or(g.variable("GIT_COMMITTER_EMAIL"), config["committer.email"], config["user.email"])
	if name != "" && email != "" {
		return g
	}
	return g.with("-c", "user.name="+fallbackName, "-c", "user.email="+fallbackEmail)
}

// variable returns the value of one of git's environment variables, or "".
func (g Client) variable(name string) string {
	for _, entry := range slices.Backward(g.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
