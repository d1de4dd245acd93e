package batontest

import (
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy stands between a server and its private database, and fails as networks do: without closing anything.
type Proxy struct {
	// URL reaches the database through the proxy.
	URL string

	mu      sync.Mutex
	changed *sync.Cond
	frozen  bool
	links   map[*link]bool
}

type link struct {
	listens, silenced bool
}

// StartProxy forwards to the database at this URL.
func StartProxy(t testing.TB, databaseURL string) *Proxy {
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	socket := address.Query().Get("host") + "/.s.PGSQL.5432"
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{URL: fmt.Sprintf("postgres://baton@%s%s?sslmode=disable", listener.Addr(), address.Path), links: map[*link]bool{}}
	p.changed = sync.NewCond(&p.mu)
	t.Cleanup(func() {
		_ = listener.Close()
		p.Freeze(false)
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			database, err := new(net.Dialer).DialContext(t.Context(), "unix", socket)
			if err != nil {
				_ = client.Close()
				continue
			}
			l := new(link)
			p.change(func() { p.links[l] = true })
			go p.forward(client, database, l)
			go p.forward(database, client, l)
		}
	}()
	return p
}

func (p *Proxy) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	p.changed.Broadcast()
}

func (p *Proxy) forward(from, to net.Conn, l *link) {
	defer to.Close()
	defer p.change(func() { delete(p.links, l) })
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		p.mu.Lock()
		for p.frozen {
			p.changed.Wait()
		}
		l.listens = l.listens || strings.Contains(string(buffer[:n]), "LISTEN baton")
		silenced := l.silenced
		p.mu.Unlock()
		if err != nil {
			return
		}
		if !silenced {
			_, _ = to.Write(buffer[:n])
		}
	}
}

// Freeze holds back the bytes of all connections, new ones too, or lets them go on.
func (p *Proxy) Freeze(frozen bool) { p.change(func() { p.frozen = frozen }) }

// Listening reports whether a connection that is not silenced has sent LISTEN.
func (p *Proxy) Listening() (listening bool) {
	p.change(func() {
		for l := range p.links {
			listening = listening || l.listens && !l.silenced
		}
	})
	return listening
}

// SilenceListeners drops, from now on, all bytes of the connections that have sent LISTEN.
func (p *Proxy) SilenceListeners() {
	p.change(func() {
		for l := range p.links {
			l.silenced = l.listens
		}
	})
}
