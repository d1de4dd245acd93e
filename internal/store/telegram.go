package store

import (
	"fmt"

	"github.com/batonqueue/baton/internal/store/db"
	"github.com/batonqueue/baton/internal/workflow"
)

// LinkTelegram ties a Telegram user to the account, in place of any earlier tie of either.
func (tx *Tx) LinkTelegram(a Account, userID int64, name string) {
	exec(tx, (*db.Queries).UnlinkTelegram, db.UnlinkTelegramParams{PersonID: a.ID, UserID: userID})
	exec(tx, (*db.Queries).LinkTelegram, db.LinkTelegramParams{UserID: userID, PersonID: a.ID, Epoch: a.Epoch, Name: name})
}

// UnlinkTelegram ends a person's tie, if they have one.
func (tx *Tx) UnlinkTelegram(personID int64) {
	exec(tx, (*db.Queries).UnlinkTelegram, db.UnlinkTelegramParams{PersonID: personID})
}

// TelegramUser returns the person whom a Telegram user acts as, or else the given error.
func (tx *Tx) TelegramUser(userID int64, missing error) (workflow.Actor, error) {
	row, err := fetch(tx, (*db.Queries).FindTelegramUser, userID)
	return accountOf(row).Actor(workflow.ByTelegram, fmt.Sprintf("telegram:%d", userID)), orMissing(err, missing)
}

// TelegramName is empty for a person who has linked no account.
func (tx *Tx) TelegramName(personID int64) (string, error) {
	name, err := fetch(tx, (*db.Queries).TelegramNameOf, personID)
	return name, orMissing(err, nil)
}
