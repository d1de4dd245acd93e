package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonqueue/baton/internal/auth"
	"github.com/batonqueue/baton/internal/cli/terminal"
	"github.com/batonqueue/baton/internal/cli/up"
	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/workflow"
)

// panelLink is the result of baton up.
type panelLink struct {
	URL string `json:"url"`
}

func upCommand() *cobra.Command {
	var f machineFlags
	options := up.Options{Dir: ".", Server: server.Config{Version: version(), SecretKey: os.Getenv("BATON_SECRET_KEY")}}
	var clientDocuments bool
	const short = "Set a repository up, and run a server and agents for it"
	command := newCommand("up [DIR]", short, 0, func(command *cobra.Command, positional []string) (err error) {
		if len(positional) > 0 {
			options.Dir = positional[0]
		}
		f.dataDir = options.Server.DataDir
		f.linkOutput = terminal.RedirectedTo(os.Stdout)
		options.Machine, err = f.machineWith(command, config.Default())
		if err != nil {
			return err
		}
		if clientDocuments {
			options.Server.Documents = auth.NewDocumentFetcher()
		}
		if atTerminal() {
			options.Keyboard = terminal.Keyboard{In: os.Stdin}
		}
		options.Config = f.config
		options.EnvFile = f.envFile
		options.Log = embeddedServerLog(command)
		options.Out = command.ErrOrStderr()
		options.ShowLink = func(link string) error { return showLink(command, link) }
		return up.Run(command.Context(), options)
	})
	command.Args = cobra.MaximumNArgs(1)
	command.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	envFlags(command, func(flags *pflag.FlagSet) {
		f.define(flags)
		flags.Lookup("config").Usage = "the runner's `file`, which is written if it is missing " +
			"(default: one for this repository in ~/.config/baton/projects)"
		serverFlags(flags, &options.Server, &clientDocuments)
		flags.StringVar(&options.Server.Listen, "listen", "", "`address` to listen on (default "+server.DefaultListen+", or a free port if that is taken)")
	})
	command.Flags().BoolVar(&options.Yes, "yes", false, "ask nothing, take the defaults, and set nothing up if a trial fails")
	command.Flags().Func("landing", "switch landing on, by `merge|pull_request`", func(text string) error {
		options.Landing = workflow.LandingMode(text)
		if options.Landing != workflow.LandByMerge && options.Landing != workflow.LandByPullRequest {
			return errors.New("must be merge or pull_request")
		}
		return nil
	})
	return command
}

// showLink prints a link, and opens it in a browser if a person is at the terminal.
func showLink(command *cobra.Command, link string) error {
	if atTerminal() {
		openBrowser(link)
	}
	return printResult(command, panelLink{link}, func(p *printer, r panelLink) { p.line("%s", r.URL) })
}
