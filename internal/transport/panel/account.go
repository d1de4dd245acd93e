package panel

import (
	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/auth"
)

func accountPage(req *request) error {
	var telegramLink string
	if err := req.readResult(&telegramLink); err != nil {
		return err
	}
	profile, err := req.auth.Profile(req.ctx, req.actor)
	if err != nil {
		return err
	}
	return req.show("account", "Your account", struct {
		auth.Profile
		TelegramLink string
	}{profile, telegramLink})
}

func changePassword(req *request) error {
	person, err := call(req, req.auth.ChangePassword, account.ChangePasswordArgs{}, "current_password", "new_password")
	if err != nil {
		return err
	}
	return req.redirect("/account#password-changed", req.startSignIn(person.Email, req.values.Get("new_password")))
}

func endCredential(req *request) error {
	return req.redirect("/account", req.auth.EndOwnCredential(req.ctx, req.actor, req.values.Get("credential")))
}

func linkTelegram(req *request) error {
	links, err := req.bot.Invite(req.ctx, req.actor, auth.InviteAccount)
	if err != nil {
		return err
	}
	return req.redirectWith("/account", links.Private)
}

func unlinkTelegram(req *request) error {
	return req.redirect("/account", req.auth.UnlinkTelegram(req.ctx, req.actor))
}
