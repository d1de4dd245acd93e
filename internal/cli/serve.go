package cli

import (
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/server"
)

func serveCommand() *cobra.Command {
	config := server.Config{Version: version()}
	var level slog.Level
	var logJSON bool
	command := leaf("serve", "Run the server", 0, func(command *cobra.Command, _ []string) error {
		options := &slog.HandlerOptions{Level: level}
		log := slog.New(slog.NewTextHandler(command.ErrOrStderr(), options))
		if logJSON {
			log = slog.New(slog.NewJSONHandler(command.ErrOrStderr(), options))
		}
		s, err := server.Open(command.Context(), config, log)
		if err != nil {
			return err
		}
		log.Info("Baton is ready", "listen", s.Addr(), "url", s.URL, "mcp", s.URL+"/mcp", "version", config.Version)
		return s.Run(command.Context())
	})
	settings(command, func(flags *pflag.FlagSet) {
		storageFlags(flags, &config.Storage)
		flags.StringVar(&config.Listen, "listen", server.DefaultListen, "address to listen on")
		flags.StringVar(&config.PublicURL, "public-url", "", "address that clients use (default http:// and the listen address)")
		flags.TextVar(&level, "log-level", slog.LevelInfo, "`level`: debug, info, warn or error")
		flags.BoolVar(&logJSON, "log-json", false, "log as JSON lines")
	})
	return command
}
