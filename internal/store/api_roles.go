package store

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/migrations"
)

// apiRoles are the roles as which Supabase serves a database's tables to anyone on the web. Its default privileges grant them
// everything that is created.
var apiRoles = []string{"anon", "authenticated"}

// listRevocations returns the statements that take all rights on Baton's objects from the roles $1. Those objects are the ones
// named $2, River's, goose's, and the sequences of their columns. A function has to be taken from PUBLIC as well.
const listRevocations = `
WITH objects AS (
    SELECT 'TABLE ' || c.oid::regclass AS object, coalesce(parent.relname, c.relname) AS name, c.relnamespace AS schema, c.relacl AS acl, '' AS also
    FROM pg_class c
    LEFT JOIN pg_depend d ON c.relkind = 'S' AND d.objid = c.oid AND d.classid = 'pg_class'::regclass AND d.refclassid = d.classid
    LEFT JOIN pg_class parent ON parent.oid = d.refobjid
    UNION ALL
    SELECT 'ROUTINE ' || oid::regprocedure, proname, pronamespace, proacl, ', PUBLIC' FROM pg_proc
)
SELECT DISTINCT format('REVOKE ALL ON %s FROM %I%s CASCADE', object, grantee.rolname, also)
FROM objects, aclexplode(acl) granted JOIN pg_roles grantee ON grantee.oid = granted.grantee
WHERE schema = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  AND (name = ANY ($2) OR name LIKE 'river\_%' OR name = 'goose_db_version')
  AND grantee.rolname = ANY ($1) AND grantee.rolname <> current_user AND pg_has_role(granted.grantor, 'USAGE')`

// closeToAPIRoles takes every right on Baton's tables, views, sequences and functions from the [apiRoles]. It leaves other roles,
// other objects and the default privileges alone, since the database may serve another application too.
func (s *Store) closeToAPIRoles(ctx context.Context) error {
	names, err := objectNames()
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		// Two replicas that revoke at once would fail each other.
		if err := db.New(tx).LockByName(ctx, "close to API roles"); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, listRevocations, apiRoles, names)
		revocations, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return err
		}
		for _, revocation := range revocations {
			if _, err := tx.Exec(ctx, revocation); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("close the tables to the roles %v: %w", apiRoles, err)
	}
	return nil
}

var createStatement = regexp.MustCompile(`(?m)^CREATE [A-Z ]*(?:TABLE|VIEW|SEQUENCE|FUNCTION|PROCEDURE) (?:IF NOT EXISTS )?(\w+)`)

// objectNames returns the names of what the migrations create, so that a new migration needs no further step. A test holds the
// result against the catalog.
func objectNames() (names []string, err error) {
	files, err := fs.Glob(migrations.Files, "*.sql")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		sql, err := fs.ReadFile(migrations.Files, file)
		if err != nil {
			return nil, err
		}
		for _, match := range createStatement.FindAllSubmatch(sql, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names, nil
}
