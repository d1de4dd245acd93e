package git

import (
	"net/url"
	"regexp"
	"strings"
)

// This file finds the logins in addresses, and hands them to git in a way that shows them to nobody else.

// login is what a server over HTTP is given. site is the scheme and the host that may have it.
type login struct{ site, user, password string }

// loginInAddress matches an address up to the end of its login. Its groups are the scheme and the login.
var loginInAddress = regexp.MustCompile(`([A-Za-z][A-Za-z0-9+.-]*://)([^/\s]+)@`)

// minTokenLength tells a token that stands in the place of a user's name from such a name. No forge's tokens are shorter.
const minTokenLength = 20

// secretsOfLogin returns the secret parts of a login, which is a user's name and perhaps a colon and a password.
func secretsOfLogin(userInfo string) (secrets []string) {
	user, password, _ := strings.Cut(userInfo, ":")
	if len(user) >= minTokenLength && !strings.Contains(unescape(user), "@") {
		secrets = append(secrets, user, unescape(user))
	}
	return distinct(append(secrets, password, unescape(password)))
}

// unescape undoes an address's percent signs. Like git, it leaves text alone in which they encode nothing.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// withoutLogins returns text without each login that holds a secret. A plain user's name stays, as in ssh://git@host.
func withoutLogins(text string) string {
	return loginInAddress.ReplaceAllStringFunc(text, func(start string) string {
		parts := loginInAddress.FindStringSubmatch(start)
		if len(secretsOfLogin(parts[2])) == 0 {
			return start
		}
		return parts[1]
	})
}

// secretsIn returns the passwords and tokens in the settings: those in addresses, and those in the headers that git sends to log in.
func secretsIn(settings []setting) (secrets []string) {
	for _, s := range settings {
		for _, parts := range loginInAddress.FindAllStringSubmatch(s.name+" "+s.value, -1) {
			secrets = append(secrets, secretsOfLogin(parts[2])...)
		}
		header, content, _ := strings.Cut(strings.TrimSpace(s.value), ":")
		if strings.HasSuffix(s.name, ".extraheader") && loginHeader.MatchString(header) {
			secrets = append(secrets, strings.TrimSpace(content[strings.LastIndex(content, " ")+1:]))
		}
	}
	return secrets
}

var loginHeader = regexp.MustCompile(`(?i)auth|token|key|secret|cookie`)

// loginOf returns the login in an address over HTTP, if it holds a secret.
func loginOf(address string) (found login, ok bool) {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") || withoutLogins(address) == address {
		return login{}, false
	}
	password, _ := parsed.User.Password()
	return login{site: parsed.Scheme + "://" + parsed.Host, user: parsed.User.Username(), password: password}, true
}

// loginHelper is a credential helper that answers from git's environment, and stores nothing.
const loginHelper = `!f() { if test "$1" = get; then printf 'username=%s\npassword=%s\n' "$BATON_GIT_USER" "$BATON_GIT_PASSWORD"; fi; }; f`

// withLogin returns a copy of g that uses the login for its site. It turns off the user's own credential helpers there, since git
// would have them store it.
func (g Client) withLogin(l login) Client {
	setting := "credential." + l.site + ".helper="
	return g.with("-c", setting, "-c", setting+loginHelper).withEnv("BATON_GIT_USER="+l.user, "BATON_GIT_PASSWORD="+l.password)
}

// withHiddenLogin returns a copy of g that takes the login out of a remote's address before it uses that. Git would otherwise put
// it on the command line of its helper, which any program can read. configured is the address as the config has it, and address
// what the config's rules make of it.
func (g Client) withHiddenLogin(configured, address string) Client {
	found, ok := loginOf(address)
	if !ok {
		return g
	}
	rule := "--config-env=url." + withoutLogins(address) + ".insteadOf=BATON_GIT_ADDRESS"
	return g.withLogin(found).with(rule).withEnv("BATON_GIT_ADDRESS=" + configured)
}

// hideOriginsLogin applies [Client.withHiddenLogin] to origin's address. It leaves an origin that is pushed to at another address
// over HTTP, which may need another login for the same site.
func (r *Repo) hideOriginsLogin() error {
	if r.OriginURL() == "" || len(r.secrets) == 0 {
		return nil
	}
	address, err := r.Run("remote", "get-url", "origin")
	if err != nil {
		return err
	}
	pushAddress, err := r.Run("remote", "get-url", "--push", "origin")
	if err != nil || pushAddress != address && strings.HasPrefix(pushAddress, "http") {
		return err
	}
	r.Client = r.withHiddenLogin(r.OriginURL(), address)
	return nil
}
