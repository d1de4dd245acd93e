//go:build browser

package browser

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// delay names the step of a first click that is held back until a second click has been made.
type delay string

const (
	// slowRequest has both clicks reach the server at once.
	slowRequest delay = "slow request"
	// slowReply lets the first click take effect, but its answer never reaches the browser.
	slowReply delay = "slow reply"
	// slowNextPage lets the browser have the first answer and its cookies, but not the page that it leads to.
	slowNextPage delay = "slow next page"
)

// slowNetwork is a proxy between the browser and the server that can hold back one click.
type slowNetwork struct {
	URL    string
	server http.Handler
	click  atomic.Pointer[heldClick]
}

type heldClick struct {
	delay delay
	posts atomic.Int32
	// held is closed when the first click has got as far as it may, second when the other arrives, and served when the server has answered the first.
	held, second, served chan struct{}
	hold                 sync.Once
}

func startSlowNetwork(w *World) *slowNetwork {
	target, err := url.Parse(w.URL)
	require.NoError(w.T, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	proxy.ErrorHandler = func(out http.ResponseWriter, _ *http.Request, _ error) { out.WriteHeader(http.StatusBadGateway) }
	network := &slowNetwork{server: FullDuplex(proxy)}
	web := httptest.NewServer(network)
	w.T.Cleanup(web.Close)
	network.URL = web.URL
	return network
}

func (n *slowNetwork) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	click := n.click.Load()
	waitFor := func(event chan struct{}) {
		select {
		case <-event:
		case <-r.Context().Done():
		}
	}
	holdAt := func(step delay) {
		if click.delay == step {
			click.hold.Do(func() { close(click.held) })
			waitFor(click.second)
		}
	}
	switch {
	case click == nil:
	case r.URL.Path == "/held":
		waitFor(click.held)
		return
	case r.Method == http.MethodPost && click.posts.Add(1) == 1:
		// The browser hangs up on its first click, which the network has already taken.
		body, _ := io.ReadAll(r.Body)
		first, reply := r.WithContext(context.WithoutCancel(r.Context())), httptest.NewRecorder()
		first.Body = io.NopCloser(bytes.NewReader(body))
		holdAt(slowRequest)
		n.server.ServeHTTP(reply, first)
		close(click.served)
		if reply.Code != http.StatusSeeOther {
			holdAt(slowNextPage)
		}
		holdAt(slowReply)
		maps.Copy(out.Header(), reply.Header())
		out.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(out)
		return
	case r.Method == http.MethodPost:
		close(click.second)
	case r.Header.Get("Sec-Fetch-Mode") == "navigate" && click.posts.Load() == 1:
		holdAt(slowNextPage)
	}
	n.server.ServeHTTP(out, r)
}

// doubleClick presses a button twice, the second time while the first is held back, and waits for the page that follows.
func (n *slowNetwork) doubleClick(b tab, button string, delay delay) {
	b.t.Helper()
	click := &heldClick{delay: delay, held: make(chan struct{}), second: make(chan struct{}), served: make(chan struct{})}
	n.click.Store(click)
	evaluate[bool](b, fmt.Sprintf(`{
		const button = %s;
		window.leaving = true;
		fetch("/held").then(() => button.click());
		setTimeout(() => button.click());
		true
	}`, b.findByText("button", button)))
	Eventually(b.t, "the second click leads to a page", func() bool {
		loaded, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.leaving && document.readyState === "complete"`))
		return loaded
	})
	<-click.served
	require.EqualValues(b.t, 2, click.posts.Load())
	n.click.Store(nil)
}
