package panel

import "github.com/batonqueue/baton/internal/workflow"

func accountPage(v *visit) error {
	profile, err := v.auth.Profile(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.show("account", "Your account", profile)
}

func changePassword(v *visit) error {
	person, err := call(v, v.auth.ChangePassword, workflow.ChangePasswordArgs{}, "current_password", "new_password")
	if err != nil {
		return err
	}
	return v.then("/account#password-changed", v.startSignIn(person.Email, v.values.Get("new_password")))
}

func endCredential(v *visit) error {
	return v.then("/account", v.auth.EndOwnCredential(v.ctx, v.actor, v.values.Get("credential")))
}
