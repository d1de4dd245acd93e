// Package server wires the database, the queue and its doors together, and takes them down in order.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/localdb"
	"github.com/batonqueue/baton/internal/mcpserver"
	"github.com/batonqueue/baton/internal/panel"
)

// DefaultListen is on loopback, so that nothing is exposed by accident.
const DefaultListen = "127.0.0.1:8080"

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 15 * time.Second
)

// Config is everything that serve can be told.
type Config struct {
	Storage
	Listen    string
	PublicURL string
	Version   string
	// RefreshGrace and Documents are those of [auth.Options].
	RefreshGrace time.Duration
	Documents    *auth.Documents
}

// Server is ready to answer once it is open.
type Server struct {
	*Backend
	// URL is the public URL, with no slash at the end.
	URL string
	// SetupURL creates the first admin, and is empty when there is one. It is a secret.
	SetupURL string

	listener net.Listener
	mcp      *mcpserver.Door
	log      *slog.Logger
}

// Open listens and opens the database. Call [Server.Run] next, which closes both.
func Open(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(config.Listen, DefaultListen))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s := &Server{listener: listener, log: log}
	public, err := publicURL(config, listener.Addr())
	if err == nil {
		s.URL = public.String()
		err = s.openBackend(ctx, config)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}

	options := mcpserver.Options{Version: config.Version}
	// A server that is open to the network has names that it cannot know, and gains nothing from hiding.
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		options.OnlyHost = public.Hostname()
	}
	s.mcp = mcpserver.New(s.Queue, s.Auth, log, options)
	return s, nil
}

func (s *Server) openBackend(ctx context.Context, config Config) (err error) {
	oauth := auth.Options{Issuer: s.URL, RefreshGrace: config.RefreshGrace, Documents: config.Documents}
	if s.Backend, err = openBackend(ctx, config.Storage, oauth, s.log, localdb.Serve); err != nil {
		return err
	}
	token, err := s.Auth.NewSetupToken(ctx)
	if err != nil {
		s.Close()
	} else if token != "" {
		s.SetupURL = s.URL + panel.SetupPath + "?token=" + token
	}
	return err
}

func publicURL(config Config, bound net.Addr) (*url.URL, error) {
	if config.PublicURL == "" {
		host, _, _ := net.SplitHostPort(cmp.Or(config.Listen, DefaultListen))
		_, port, _ := net.SplitHostPort(bound.String())
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(cmp.Or(host, "localhost"), port)}, nil
	}
	public, err := url.Parse(strings.ToLower(strings.TrimRight(config.PublicURL, "/")))
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Hostname() == "" ||
		*public != (url.URL{Scheme: public.Scheme, Host: public.Host}) {
		return nil, errors.New("--public-url must be a scheme and a host with no path, such as https://baton.example.com")
	}
	return public, nil
}

// Addr is the address that the server listens on.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Run serves until ctx ends. It then answers those who wait, lets running requests finish, and closes the database.
func (s *Server) Run(ctx context.Context) error {
	defer s.Close()
	var background sync.WaitGroup
	defer background.Wait()
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	background.Go(func() { s.Queue.Run(working) })

	web := &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("shutting down")
	s.Queue.Drain()
	grace, cancel := context.WithTimeout(working, shutdownGrace)
	defer cancel()
	if errors.Join(s.mcp.Shutdown(grace), web.Shutdown(grace)) != nil {
		s.log.Warn("closing connections that did not finish in time")
	}
	return web.Close()
}
