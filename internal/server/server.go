// Package server wires the database, the service and the transports together, and takes them down in order.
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
	"github.com/batonqueue/baton/internal/jobs"
	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/notify/telegram"
	"github.com/batonqueue/baton/internal/notify/webhook"
	"github.com/batonqueue/baton/internal/server/localdb"
	"github.com/batonqueue/baton/internal/service"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/transport/mcpserver"
	"github.com/batonqueue/baton/internal/transport/panel"
	"github.com/batonqueue/baton/internal/transport/telegrambot"
	"github.com/batonqueue/baton/internal/workflow"
)

// DefaultListen is the address that a server listens on unless told otherwise. It is on loopback, so that nothing is exposed by accident.
const DefaultListen = "127.0.0.1:8080"

// DefaultClientTimeout is the default of [Config.ClientTimeout]. It lets the largest request through at 70 KB a second.
const DefaultClientTimeout = time.Minute

const (
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	shutdownGrace  = 15 * time.Second
)

// DefaultMaxWaiting repeats [service.DefaultMaxWaiting] for commands, which may not import the service.
const DefaultMaxWaiting = service.DefaultMaxWaiting

// Config is everything that serve can be told. A limit of 0 means its default, but a RefreshGrace of 0 means none.
type Config struct {
	Storage
	Listen         string
	PublicURL      string
	Version        string
	TelegramAPIURL string
	// SecretKey encrypts stored secrets. With the private database it may be empty.
	SecretKey string
	// ClientTimeout is how long a client may take to send a request, and again to read the answer.
	ClientTimeout time.Duration
	// MaxWaiting is that of [service.Options], and the rest are those of [auth.Options].
	MaxWaiting   int
	RateLimit    int
	RefreshGrace time.Duration
	Documents    *auth.DocumentFetcher
	PasswordCost auth.PasswordCost
}

// Server is one replica: a [Backend] with the transports in front of it. [Open] makes one.
type Server struct {
	*Backend
	// URL is the public URL, with no slash at the end.
	URL string
	// SetupURL creates the first admin, and is empty when there is one. It is a secret.
	SetupURL       string
	DeliveryWorker *jobs.DeliveryWorker
	Bot            *telegrambot.Bot

	listener      net.Listener
	mcp           *mcpserver.Server
	log           *slog.Logger
	clientTimeout time.Duration
	// withdrawAddress undoes [Server.publishAddress].
	withdrawAddress func()
}

// Open listens and opens the database. Call [Server.Run] next, which closes both.
func Open(ctx context.Context, config Config, log *slog.Logger) (*Server, error) {
	log = slog.New(withRequestID{log.Handler()})
	botAPI, err := telegramURL(config)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(config.Listen, DefaultListen))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s := &Server{Backend: &Backend{}, listener: listener, log: log, clientTimeout: cmp.Or(config.ClientTimeout, DefaultClientTimeout)}
	public, err := publicURL(config, listener.Addr())
	if err == nil {
		s.URL = public.String()
		err = s.openBackend(ctx, config)
	}
	if err == nil {
		err = s.publishAddress()
	}
	if err != nil {
		s.Close()
		_ = listener.Close()
		return nil, err
	}
	s.Bot = telegrambot.New(s.Queue, s.Auth, botAPI, log)
	s.DeliveryWorker = jobs.NewDeliveryWorker(s.Queue, jobs.Channels{
		access.ChannelTelegram: telegram.Notifier{URL: botAPI},
		notify.ChannelWebhook:  webhook.Notifier{},
	}, log)

	options := mcpserver.Options{Version: config.Version}
	// A server that is open to the network has names that it cannot know, and gains nothing from hiding.
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		options.OnlyHost = public.Hostname()
	}
	s.mcp = mcpserver.New(s.Queue, s.Auth, log, options)
	return s, nil
}

func (s *Server) openBackend(ctx context.Context, config Config) error {
	if err := s.connect(ctx, config.Storage, s.log, localdb.Serve); err != nil {
		return err
	}
	secrets, err := s.secretBox(config.SecretKey)
	if err != nil {
		return err
	}
	oauth := auth.Options{
		Issuer:       s.URL,
		RefreshGrace: config.RefreshGrace,
		Documents:    config.Documents,
		RateLimit:    config.RateLimit,
		PasswordCost: config.PasswordCost,
	}
	options := service.Options{PublicURL: s.URL, Secrets: secrets, MaxWaiting: config.MaxWaiting}
	if err := s.openServices(ctx, s.log, options, oauth); err != nil {
		return err
	}
	token, err := s.Auth.NewSetupToken(ctx)
	if token != "" {
		s.SetupURL = s.URL + panel.SetupPath + "?token=" + token
	}
	return err
}

// telegramURL returns the base of the Bot API, with no slash at the end.
func telegramURL(config Config) (string, error) {
	base := strings.TrimRight(cmp.Or(config.TelegramAPIURL, telegram.DefaultURL), "/")
	if parsed, err := url.Parse(base); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return "", errors.New("--telegram-api-url must be an http or https address without /bot, such as " + telegram.DefaultURL)
	}
	return base, nil
}

// publicURL returns the address that clients use, which is by default the one that the server is bound to.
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

// Addr returns the address that the server listens on.
func (s *Server) Addr() string { return s.listener.Addr().String() }

// Run serves until ctx ends. It then answers those who wait, lets running requests finish, and closes the database.
func (s *Server) Run(ctx context.Context) error {
	defer s.Close()
	defer s.withdrawAddress()
	var background sync.WaitGroup
	defer background.Wait()
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	background.Go(func() { s.Queue.Run(working) })
	background.Go(func() { s.Bot.Run(working) })
	background.Go(func() {
		retry.Every(working, time.Second, s.log, "run jobs", func(ctx context.Context) error {
			return jobs.Run(ctx, s.store.Pool(), s.DeliveryWorker, s.log)
		})
	})

	web := &http.Server{
		Handler:           s.routes(),
		MaxHeaderBytes:    maxHeaderBytes,
		IdleTimeout:       idleTimeout,
		ReadHeaderTimeout: min(headerTimeout, s.clientTimeout),
		ReadTimeout:       s.clientTimeout,
		// This clock starts with the request, so it has to cover sending and waiting too. The event stream sets its own.
		WriteTimeout: 2*s.clientTimeout + workflow.MaxWaitSeconds*time.Second,
		ErrorLog:     slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("shutting down")
	s.withdrawAddress()
	s.Queue.Drain()
	grace, cancel := context.WithTimeout(working, shutdownGrace)
	defer cancel()
	streamsErr := s.mcp.Shutdown(grace)
	requestsErr := web.Shutdown(grace)
	if streamsErr != nil || requestsErr != nil {
		s.log.Warn("closing connections that did not finish in time")
	}
	return web.Close()
}
