package cli

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/notify/telegram"
	"github.com/batonqueue/baton/internal/server"
)

func serveCommand() *cobra.Command {
	config := server.Config{Version: version(), SecretKey: os.Getenv("BATON_SECRET_KEY")}
	var level slog.Level
	var logJSON, clientDocuments bool
	command := newCommand("serve", "Run the server", 0, func(command *cobra.Command, _ []string) error {
		options := &slog.HandlerOptions{Level: level}
		log := slog.New(slog.NewTextHandler(command.ErrOrStderr(), options))
		if logJSON {
			log = slog.New(slog.NewJSONHandler(command.ErrOrStderr(), options))
		}
		if clientDocuments {
			config.Documents = auth.NewDocumentFetcher()
		}
		return server.Serve(command.Context(), config, log, func(s *server.Server) {
			if s.SetupURL != "" {
				// A result, and so not in the log: whoever has the link becomes the admin.
				fmt.Fprintf(command.OutOrStdout(), "\nOpen this link to create the first admin. It works once, within a day:\n\n  %s\n\n", s.SetupURL)
			}
			log.Info("Baton is ready", "listen", s.Addr(), "url", s.URL, "mcp", s.URL+"/mcp", "version", config.Version)
		})
	})
	envFlags(command, func(flags *pflag.FlagSet) {
		serverFlags(flags, &config, &clientDocuments)
		flags.StringVar(&config.Listen, "listen", server.DefaultListen, "address to listen on")
		flags.DurationVar(&config.RefreshGrace, "oauth-refresh-grace", auth.DefaultRefreshGrace, "how long a used refresh token still works")
		flags.IntVar(&config.RateLimit, "rate-limit", auth.DefaultRateLimit, "requests a second for one credential")
		flags.IntVar(&config.MaxWaiting, "max-waiting", server.DefaultMaxWaiting, "waiting calls and streams for one credential")
		flags.DurationVar(&config.ClientTimeout, "client-timeout", server.DefaultClientTimeout, "how long a client may take to send a request")
		flags.TextVar(&level, "log-level", slog.LevelInfo, "`level`: debug, info, warn or error")
		flags.BoolVar(&logJSON, "log-json", false, "log as JSON lines")
	})
	return command
}

// serverFlags adds the flags that serve and up share.
func serverFlags(flags *pflag.FlagSet, config *server.Config, clientDocuments *bool) {
	storageFlags(flags, &config.Storage)
	flags.StringVar(&config.PublicURL, "public-url", "", "address that clients use (default http:// and the listen address)")
	flags.StringVar(&config.TelegramAPIURL, "telegram-api-url", telegram.DefaultURL, "base of the Bot API, without /bot")
	flags.BoolVar(clientDocuments, "oauth-client-documents", true, "fetch the metadata of OAuth clients whose id is an https address")
}
