package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/server"
	"github.com/batonqueue/baton/internal/workflow"
)

func userCommands() *cobra.Command {
	listPeople := hostCommand("list", "List people", 0,
		func(ctx context.Context, backend *server.Backend, _ []string) (account.PeopleResult, error) {
			return backend.Auth.People(ctx, workflow.Host(), &account.ListPeopleArgs{})
		}, viewPeople)

	var password string
	setPassword := userUpdate("password EMAIL", "Set a person's password, which ends their sign-ins and grants", 1,
		func(args *account.UpdatePersonArgs, _ []string) { args.Password = &password })
	askPassword(setPassword, &password)

	return group("user", "Manage the people who sign in", userAddCommand(), listPeople, setPassword,
		userUpdate("permissions EMAIL LIST", "Replace a person's permissions with any of "+list(account.Permissions()), 2,
			func(args *account.UpdatePersonArgs, words []string) {
				args.Permissions = permissions(strings.Split(words[1], ","))
			}),
		userUpdate("disable EMAIL", "End a person's access, with their sign-ins and grants", 1,
			func(args *account.UpdatePersonArgs, _ []string) { args.Disabled = new(true) }),
		userUpdate("enable EMAIL", "Let a disabled person sign in again", 1,
			func(args *account.UpdatePersonArgs, _ []string) { args.Disabled = new(false) }))
}

func userAddCommand() *cobra.Command {
	var args account.CreatePersonArgs
	var names []string
	command := hostCommand("add", "Create an account", 0,
		func(ctx context.Context, backend *server.Backend, _ []string) (account.PersonResult, error) {
			args.Permissions = permissions(names)
			return backend.Auth.CreatePerson(ctx, workflow.Host(), &args)
		}, viewPerson)
	flags := command.Flags()
	flags.StringVar(&args.Email, "email", "", "the address to sign in with")
	flags.StringVar(&args.Name, "name", "", "what the journal calls the person")
	flags.StringSliceVar(&names, "permissions", nil, "any of "+list(account.Permissions()))
	require(command, "email", "name", "permissions")
	askPassword(command, &args.Password)
	return command
}

func userUpdate(use, short string, words int, change func(*account.UpdatePersonArgs, []string)) *cobra.Command {
	return hostCommand(use, short, words, func(ctx context.Context, backend *server.Backend, words []string) (account.PersonResult, error) {
		args := account.UpdatePersonArgs{OnPerson: account.OnPerson{User: words[0]}}
		change(&args, words)
		return backend.Auth.UpdatePerson(ctx, workflow.Host(), &args)
	}, viewPerson)
}

func permissions(names []string) []account.Permission {
	converted := make([]account.Permission, len(names))
	for i, name := range names {
		converted[i] = account.Permission(name)
	}
	return converted
}

// askPassword reads a password before the command runs. No flag takes one, since other users can read a process's arguments.
func askPassword(command *cobra.Command, password *string) {
	fromStdin := command.Flags().Bool("password-stdin", false, "read the password from stdin instead of asking")
	run := command.RunE
	command.RunE = func(command *cobra.Command, words []string) (err error) {
		if *password, err = readSecret(command, "Password", *fromStdin); err != nil {
			return err
		}
		return run(command, words)
	}
}

// maxSecretBytes is well above any password or key.
const maxSecretBytes = 64 << 10

func readSecret(command *cobra.Command, prompt string, fromStdin bool) (string, error) {
	if fromStdin {
		text, err := io.ReadAll(transform.NewReader(io.LimitReader(command.InOrStdin(), maxSecretBytes), unicode.BOMOverride(transform.Nop)))
		return strings.TrimRight(string(text), "\r\n"), err
	}
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", errors.New("there is no terminal to ask on; pipe the password in, with --password-stdin")
	}
	defer term.Restore(int(os.Stdin.Fd()), state) //nolint:errcheck // Nothing more could be done.
	return term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword(prompt + ": ")
}

func viewPerson(p *page, r account.PersonResult) {
	viewPeople(p, account.PeopleResult{Users: []account.Person{r.User}})
}

func viewPeople(p *page, r account.PeopleResult) {
	table(p, r.Users, "Nobody yet. Open the link that 'baton serve' prints, or use 'baton user add'.",
		row{"ID", "EMAIL", "NAME", "PERMISSIONS", "STATE"},
		func(person account.Person) row {
			state := "active"
			if person.Disabled {
				state = "disabled"
			}
			return row{person.ID, person.Email, person.Name, list(person.Permissions), state}
		})
}
