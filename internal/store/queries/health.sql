-- name: Now :one
SELECT now()::timestamptz;
