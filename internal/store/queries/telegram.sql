-- name: UnlinkTelegram :exec
DELETE FROM telegram_accounts WHERE person_id = @person_id OR user_id = @user_id;

-- name: LinkTelegram :exec
INSERT INTO telegram_accounts (user_id, person_id, epoch, name) VALUES ($1, $2, $3, $4);

-- name: FindTelegramUser :one
SELECT p.* FROM telegram_accounts a JOIN people p ON p.id = a.person_id AND p.epoch = a.epoch WHERE a.user_id = $1;

-- name: TelegramNameOf :one
SELECT a.name FROM telegram_accounts a JOIN people p ON p.id = a.person_id AND p.epoch = a.epoch WHERE p.id = $1;
