package panel

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/workflow"
)

// cookie carries the port in its name, since browsers share a host's cookies among all its ports.
func (p *panel) cookie(secret string, maxAge int) *http.Cookie {
	cookie := &http.Cookie{
		Name: "baton" + p.public.Port(), Value: secret, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: p.public.Scheme == "https",
	}
	if cookie.Secure {
		cookie.Name = "__Host-" + cookie.Name
	}
	return cookie
}

// signedIn takes the cookie alone: no key or token opens the panel.
func signedIn(serve handler) handler {
	return func(v *visit) error {
		var secret string
		if cookie, err := v.r.Cookie(v.cookie("", 0).Name); err == nil {
			secret = cookie.Value
		}
		actor, err := v.auth.SignedIn(v.ctx, secret)
		switch {
		case err == nil:
			v.actor = actor
			return serve(v)
		case workflow.ReasonOf(err) != workflow.Unauthenticated:
			return err
		case v.posted():
			return workflow.Refuse(workflow.Unauthenticated, "you are not signed in, so nothing was saved; sign in in another tab, then reload this one to send it again")
		default:
			return v.then("/login?"+url.Values{"next": {v.r.URL.RequestURI()}}.Encode(), nil)
		}
	}
}

// localPath cannot be read as another host: browsers take a backslash for a slash, and skip tabs and line breaks.
var localPath = regexp.MustCompile(`^/[a-z][!-~]*$`)

func (v *visit) next() string {
	if next := v.r.FormValue("next"); localPath.MatchString(next) {
		return next
	}
	return "/"
}

func signInPage(v *visit) error {
	if strings.HasPrefix(v.next(), auth.AuthorizePath) {
		v.allowRedirectToClient()
	}
	hasAdmin, err := v.auth.HasAdmin(v.ctx)
	if err != nil {
		return err
	}
	return v.show("login", "Sign in", struct {
		Next     string
		HasAdmin bool
	}{v.next(), hasAdmin})
}

func signIn(v *visit) error {
	return v.then(v.next(), v.startSignIn(v.values.Get("email"), v.values.Get("password")))
}

func (v *visit) startSignIn(email, password string) error {
	secret, err := v.auth.SignIn(v.ctx, email, password, v.r.UserAgent())
	if err == nil {
		http.SetCookie(v.w, v.cookie(secret, int(auth.SignInLifetime.Seconds())))
	} else if workflow.ReasonOf(err) == workflow.RateLimited {
		v.w.Header().Set("Retry-After", fmt.Sprint(auth.TryWindow.Seconds()))
	}
	return err
}

// enter lets a browser that is signed in use a spent link again.
func enter(v *visit) error {
	secret, err := v.auth.Enter(v.ctx, v.r.FormValue("token"), v.r.UserAgent())
	if err == nil {
		http.SetCookie(v.w, v.cookie(secret, int(auth.SignInLifetime.Seconds())))
	} else if len(v.r.CookiesNamed(v.cookie("", 0).Name)) > 0 {
		err = nil
	}
	return v.then(v.next(), err)
}

func signOut(v *visit) error {
	if err := v.auth.EndOwnCredential(v.ctx, v.actor, v.actor.Credential); err != nil {
		return err
	}
	http.SetCookie(v.w, v.cookie("", -1))
	return v.then("/login", nil)
}

func setupPage(v *visit) error {
	token := v.r.FormValue("token")
	if err := v.auth.CheckSetupToken(v.ctx, token); err != nil {
		return err
	}
	return v.show("setup", "Welcome to Baton", token)
}

func setUp(v *visit) error {
	var args account.CreatePersonArgs
	if err := v.fill(&args, "name", "email", "password"); err != nil {
		return err
	}
	if _, err := v.auth.SetUp(v.ctx, v.r.FormValue("token"), &args); err != nil {
		return err
	}
	return v.then("/", v.startSignIn(args.Email, args.Password))
}
