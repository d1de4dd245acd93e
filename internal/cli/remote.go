package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/batonqueue/baton/internal/cli/login"
	"github.com/batonqueue/baton/internal/client"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/transport/arguments"
	"github.com/batonqueue/baton/internal/workflow"
)

// serverURL follows a login only when there is no key, which must never go to a server that it was not meant for.
func serverURL() string {
	fallback := "http://" + server.DefaultListen
	if saved, _ := login.Load(); saved != nil && os.Getenv("BATON_TOKEN") == "" {
		fallback = saved.Server
	}
	return cmp.Or(os.Getenv("BATON_URL"), fallback)
}

// connect takes the credential from no flag, since other users can read a process's arguments.
func connect() (*client.Client, error) {
	address, err := client.ParseURL(serverURL())
	if err != nil {
		return nil, err
	}
	if token := os.Getenv("BATON_TOKEN"); token != "" {
		return client.New(address, token)
	}
	saved, err := login.Load()
	if err != nil {
		return nil, err
	}
	if saved == nil || saved.Server != address {
		return nil, workflow.Refuse(workflow.Unauthenticated, "run 'baton login', or set BATON_TOKEN to a key; 'baton key create' on the server's host makes one")
	}
	return client.NewWithTokens(address, saved.AccessToken)
}

// remote is a command that makes one call. Its words and flags fill the call's arguments by name,
// so they are read exactly as the server reads them.
type remote[A, R any] struct {
	*cobra.Command
	args A
	// prepare may fill more arguments, and explain may add to a refusal.
	prepare func() error
	explain func(error) error
}

// newRemote takes, in wordNames, the argument that each word after the command's name stands for.
func newRemote[A, R any](use, short string, call func(*client.Client, context.Context, A) (R, error), view func(*page, R), wordNames ...string) *remote[A, R] {
	r := &remote[A, R]{prepare: func() error { return nil }, explain: func(err error) error { return err }}
	r.Command = leaf(use, short, len(wordNames), func(command *cobra.Command, words []string) error {
		if err := r.prepare(); err != nil {
			return err
		}
		for i, word := range words {
			if err := arguments.Set(&r.args, wordNames[i], word); err != nil {
				return err
			}
		}
		c, err := connect()
		if err != nil {
			return err
		}
		result, err := call(c, command.Context(), r.args)
		if err != nil {
			return r.explain(err)
		}
		return show(command, result, view)
	})
	return r
}

// option adds a flag for the argument of that name. usage names the value in back quotes.
func (r *remote[A, R]) option(name, usage string) *remote[A, R] {
	r.Flags().Func(strings.ReplaceAll(name, "_", "-"), usage, func(text string) error { return arguments.Set(&r.args, name, text) })
	return r
}

// toggle is [remote.option] for an argument that is true or false.
func (r *remote[A, R]) toggle(name, usage string) *remote[A, R] {
	r.Flags().BoolFunc(strings.ReplaceAll(name, "_", "-"), usage, func(text string) error { return arguments.Set(&r.args, name, text) })
	return r
}

func (r *remote[A, R]) required(name, usage string) *remote[A, R] {
	require(r.option(name, usage).Command, name)
	return r
}

func (r *remote[A, R]) paged() *remote[A, R] {
	return r.option("limit", "`rows` on a page (default 50)").option("cursor", "where the last `page` ended")
}

// readFile gives read the named file, or stdin for "-".
func readFile[T any](command *cobra.Command, path string, read func(name string, source io.Reader) (T, error)) (result T, err error) {
	if path == "-" {
		return read("stdin", command.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return result, workflow.Refuse(workflow.Invalid, "%v", err)
	}
	defer file.Close()
	return read(path, file)
}
