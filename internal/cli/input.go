package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/batonqueue/baton/internal/support/refusal"
)

// askPassword makes the command read a password before it runs, from the terminal or with --password-stdin.
// No flag takes the password itself, since other users can read a process's arguments.
func askPassword(command *cobra.Command, password *string) {
	fromStdin := command.Flags().Bool("password-stdin", false, "read the password from stdin instead of asking")
	run := command.RunE
	command.RunE = func(command *cobra.Command, positional []string) (err error) {
		*password, err = readSecret(command, "Password", *fromStdin)
		if err != nil {
			return err
		}
		return run(command, positional)
	}
}

// maxSecretBytes limits a secret that is read from stdin. It is well above any password or key.
const maxSecretBytes = 64 << 10

// readSecret reads a password or key from stdin, or else asks for it on the terminal without echo.
func readSecret(command *cobra.Command, prompt string, fromStdin bool) (string, error) {
	if fromStdin {
		limited := io.LimitReader(command.InOrStdin(), maxSecretBytes)
		text, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
		return strings.TrimRight(string(text), "\r\n"), err
	}
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", errors.New("there is no terminal to ask on; pipe the password in, with --password-stdin")
	}
	defer term.Restore(int(os.Stdin.Fd()), state) //nolint:errcheck // Nothing more could be done.
	console := struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}
	return term.NewTerminal(console, "").ReadPassword(prompt + ": ")
}

// atTerminal reports whether a person is there to read a question and answer it. A command with any stream redirected is taken for a script's.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// confirm asks a question, and reports whether the answer was yes. An interrupt counts as no.
func confirm(command *cobra.Command, question string) bool {
	command.PrintErr(question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(command.InOrStdin()).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-command.Context().Done():
		return false
	}
}

// readFile opens the file at path, or stdin for "-", and passes it to read with a name for messages.
func readFile[T any](command *cobra.Command, path string, read func(name string, source io.Reader) (T, error)) (result T, err error) {
	if path == "-" {
		return read("stdin", command.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return result, refusal.New(refusal.Invalid, "%v", err)
	}
	defer file.Close()
	return read(path, file)
}
