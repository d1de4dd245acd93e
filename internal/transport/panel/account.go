package panel

import (
	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/auth"
)

func accountPage(v *visit) error { return showAccount(v, "") }

func showAccount(v *visit, telegramLink string) error {
	profile, err := v.auth.Profile(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.show("account", "Your account", struct {
		auth.Profile
		TelegramLink string
	}{profile, telegramLink})
}

func changePassword(v *visit) error {
	person, err := call(v, v.auth.ChangePassword, account.ChangePasswordArgs{}, "current_password", "new_password")
	if err != nil {
		return err
	}
	return v.then("/account#password-changed", v.startSignIn(person.Email, v.values.Get("new_password")))
}

func endCredential(v *visit) error {
	return v.then("/account", v.auth.EndOwnCredential(v.ctx, v.actor, v.values.Get("credential")))
}

func linkTelegram(v *visit) error {
	links, err := v.bot.Invite(v.ctx, v.actor, auth.InviteAccount)
	if err != nil {
		return err
	}
	return showAccount(v, links.Private)
}

func unlinkTelegram(v *visit) error { return v.then("/account", v.auth.UnlinkTelegram(v.ctx, v.actor)) }
