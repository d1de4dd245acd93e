package panel

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/service"
)

const (
	// showingHeader is how a poll names the showing of its page, so that the forms in its answer stay the same.
	showingHeader = "Baton-Showing"
	// savedCookie tells drafts.js which form was saved, so that it forgets that text.
	savedCookie = "baton_saved"
	// resultLifetime is how long the address that a form led to shows its result, such as a new secret.
	resultLifetime = auth.InvitationLifetime
)

// answer is the redirect with which a form was answered.
type answer struct {
	Location string
	Cookies  []string
}

// submit returns a handler that carries out a form with do, once. On a refusal it shows the page again with what was typed.
func submit(do, page handler) handler {
	return func(req *request) error {
		err := req.once(do)
		if err == nil {
			return nil
		}
		req.setRefusal(err)
		return page(req)
	}
}

// once runs do, unless the same showing of a page has sent the same form before. A repeat gets the first one's answer,
// and waits for it if need be. A form that was refused is not remembered.
func (req *request) once(do handler) error {
	if req.showing == "" {
		return do(req)
	}
	// A second click makes the browser hang up on the first, which has to finish all the same.
	req.ctx = context.WithoutCancel(req.ctx)
	key := req.formKey()
	for {
		first, err := req.queue.StartForm(req.ctx, key)
		if err != nil {
			return err
		}
		if first {
			break
		}
		if repeated, err := req.repeatAnswer(); repeated || err != nil {
			return err
		}
	}

	err := do(req)
	var recordErr error
	if header := req.out.Header(); header.Get("Location") != "" {
		recordErr = req.queue.SaveFormResult(req.ctx, key, answer{header.Get("Location"), header["Set-Cookie"]}, service.FormMemory)
	} else {
		recordErr = req.queue.ForgetForm(req.ctx, key)
	}
	if recordErr != nil {
		req.log.Warn("a form's answer was not recorded", "error", recordErr)
		req.showing = rand.Text()
	}
	return err
}

// formKey identifies the posted form by its showing and content. It leaves out the cookie, which a form such as Change password replaces.
func (req *request) formKey() service.FormKey {
	return service.NewFormKey(req.in.URL.RequestURI() + " " + req.values.Encode())
}

// repeatAnswer answers as the first submit of the posted form was answered, and reports whether there was one.
func (req *request) repeatAnswer() (bool, error) {
	if req.showing == "" {
		return false, nil
	}
	var first answer
	found, err := req.queue.FormResult(req.ctx, req.formKey(), &first)
	if err != nil {
		// The person is told to look first, and may then send the form anew.
		req.showing = rand.Text()
	} else if found {
		req.out.Header()["Set-Cookie"] = first.Cookies
		seeOther(req.out, first.Location)
	}
	return found, err
}

// redirect sends the browser on to location if err is nil, and returns err. Every form that is carried out ends with it.
func (req *request) redirect(location string, err error) error {
	if err != nil {
		return err
	}
	if req.posted() && req.actor.Credential != "" && req.showing != "" {
		saved := url.PathEscape(req.showing + " " + req.values.Get("form"))
		http.SetCookie(req.out, &http.Cookie{
			Name:     savedCookie,
			Value:    saved,
			Path:     "/",
			SameSite: http.SameSiteLaxMode,
			Secure:   req.public.Scheme == "https",
		})
	}
	seeOther(req.out, location)
	return nil
}

func seeOther(w http.ResponseWriter, location string) {
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusSeeOther)
}

// redirectWith sends the browser on to a page that shows a form's result, which the page gets from [request.readResult].
// The result is encrypted with the sign-in's cookie, so it can hold a secret and no other browser can open it.
func (req *request) redirectWith(path string, result any) error {
	id := rand.Text()
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	return req.redirect(path+separator+"result="+id, req.queue.SaveFormResult(req.ctx, req.resultKey(id), result, resultLifetime))
}

// readResult fills result if the page's address names one that this sign-in can still open.
func (req *request) readResult(result any) error {
	id := req.in.URL.Query().Get("result")
	if id == "" {
		return nil
	}
	return errorOf(req.queue.FormResult(req.ctx, req.resultKey(id), result))
}

func (req *request) resultKey(id string) service.FormKey {
	return service.NewFormKey(strings.Join([]string{"result", req.cookieSecret(), id}, " "))
}

// redirectWarning is [request.redirect] for a save that may have warnings, which the page gets as its result.
func (req *request) redirectWarning(path string, warnings []string, err error) error {
	if err != nil || len(warnings) == 0 {
		return req.redirect(path, err)
	}
	return req.redirectWith(path, warnings)
}
