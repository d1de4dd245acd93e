-- name: LockPeople :exec
-- Makes changes to people take turns, so that two admins cannot each remove the other.
LOCK people IN SHARE ROW EXCLUSIVE MODE;

-- name: InsertPerson :one
INSERT INTO people (email, name, permissions, password_hash, projects) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (email) DO NOTHING
RETURNING *;

-- name: ListPeople :many
SELECT * FROM people ORDER BY id;

-- name: FindPerson :one
SELECT * FROM people WHERE email = @id_or_email::text OR id::text = @id_or_email::text;

-- name: UpdatePerson :exec
UPDATE people SET name = $2, permissions = $3, disabled = $4, password_hash = $5, epoch = $6, version = $7, projects = $8 WHERE id = $1;

-- name: CountSignInTry :one
INSERT INTO sign_in_tries AS t (email_hash, tries, expires_at) VALUES (@email_hash, 1, now() + @window_length::interval)
ON CONFLICT (email_hash) DO UPDATE
SET tries = CASE WHEN t.expires_at > now() THEN t.tries + 1 ELSE 1 END,
    expires_at = CASE WHEN t.expires_at > now() THEN t.expires_at ELSE excluded.expires_at END
RETURNING tries;

-- name: ForgetSignInTries :exec
DELETE FROM sign_in_tries WHERE email_hash = $1;

-- name: InsertSignIn :exec
INSERT INTO sign_ins (person_id, epoch, secret_hash, browser, expires_at) VALUES (@person_id, @epoch, @secret_hash, @browser, now() + @lifetime::interval);

-- name: FindSignIn :one
SELECT s.id, sqlc.embed(p) FROM live_sign_ins s JOIN people p ON p.id = s.person_id WHERE s.secret_hash = $1;

-- name: ListSignIns :many
SELECT id, browser, created_at FROM live_sign_ins WHERE person_id = $1 ORDER BY id DESC;

-- name: EndCredential :exec
WITH sign_in AS (DELETE FROM sign_ins s WHERE s.person_id = @person_id AND 'sign_in:' || s.id = @credential::text)
DELETE FROM grants g WHERE g.person_id = @person_id AND 'grant:' || g.id = @credential::text;

-- name: InsertLink :exec
INSERT INTO one_time_links (secret_hash, purpose, person_id, epoch, expires_at)
VALUES (@secret_hash, @purpose, nullif(@person_id::bigint, 0), (SELECT epoch FROM people WHERE id = @person_id::bigint), now() + @lifetime::interval);

-- name: UseLink :one
DELETE FROM one_time_links o USING people p
WHERE o.secret_hash = $1 AND o.expires_at > now() AND p.id = o.person_id AND p.epoch = o.epoch
RETURNING o.purpose, o.person_id::text AS person;

-- name: LinkIsLive :one
SELECT EXISTS (SELECT FROM one_time_links WHERE secret_hash = $1 AND purpose = $2 AND expires_at > now());

-- name: DeleteExpiredCredentials :exec
WITH old_sign_ins AS (DELETE FROM sign_ins s WHERE s.id NOT IN (SELECT l.id FROM live_sign_ins l)),
     old_tries AS (DELETE FROM sign_in_tries t WHERE t.expires_at <= now()),
     old_links AS (DELETE FROM one_time_links o WHERE o.expires_at <= now()),
     old_ties AS (DELETE FROM telegram_accounts a USING people p WHERE p.id = a.person_id AND p.epoch <> a.epoch),
     old_tokens AS (DELETE FROM refresh_tokens r WHERE r.expires_at <= now())
DELETE FROM grants g WHERE g.id NOT IN (SELECT l.id FROM live_grants l);
