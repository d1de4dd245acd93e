package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/batonqueue/baton/internal/server/localdb"
)

// Database identifies a running PostgreSQL database by its URL and its server's major version.
type Database struct {
	URL   string
	Major int
}

// run runs one of PostgreSQL's client programs, such as pg_dump, against the database.
func (d Database) run(ctx context.Context, name string, stdin io.Reader, stdout io.Writer, args ...string) error {
	program, err := localdb.Tool(ctx, name, d.Major)
	if err != nil {
		return err
	}
	address, password, err := forLibpq(d.URL)
	if err != nil {
		return err
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, program, append(args, "--no-password", "--dbname="+address)...)
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, &stderr
	if password != "" {
		command.Env = append(os.Environ(), "PGPASSWORD="+password)
	}
	if err := command.Run(); err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("%s failed (%w): %s", name, err, strings.TrimSpace(stderr.String())))
	}
	return nil
}

// forLibpq splits a database URL into an address for libpq's programs and a password. The password is taken out because other
// users can read a process's arguments. Settings that libpq refuses, such as pool_max_conns, are dropped.
func forLibpq(databaseURL string) (address, password string, err error) {
	parsed, err := url.Parse(databaseURL)
	config, configErr := pgconn.ParseConfig(databaseURL)
	if cmp.Or(err, configErr) != nil || !strings.HasPrefix(parsed.Scheme, "postgres") {
		return "", "", errors.New("write the database URL as postgres://user:password@host:5432/database")
	}
	query := parsed.Query()
	password, _ = parsed.User.Password()
	password = cmp.Or(query.Get("password"), password)
	if parsed.User != nil {
		parsed.User = url.User(parsed.User.Username())
	}
	query.Del("password")
	for name := range config.RuntimeParams {
		query.Del(name)
	}
	// libpq does not read a plus as a space.
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return parsed.String(), password, nil
}
