package panel

import (
	"fmt"
	"net/url"
	"strconv"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

func peoplePage(v *visit) error {
	result, err := call(v, v.auth.People, account.ListPeopleArgs{})
	if err != nil {
		return err
	}
	v.startWith(url.Values{"permissions": texts([]account.Permission{account.MayView, account.MayManage, account.MayReview})})
	return v.show("people", "People", result.Users)
}

func createPerson(v *visit) error {
	args := account.CreatePersonArgs{Permissions: ticked[account.Permission](v, "permissions")}
	return v.then("/people", errorOf(call(v, v.auth.CreatePerson, args, "name", "email", "password")))
}

func personPage(v *visit) error {
	result, err := call(v, v.auth.People, account.ListPeopleArgs{})
	if err != nil {
		return err
	}
	for _, person := range result.Users {
		if fmt.Sprint(person.ID) == v.param("user") {
			v.startWith(url.Values{"name": {person.Name}, "permissions": texts(person.Permissions), "disabled": {strconv.FormatBool(person.Disabled)}})
			return v.show("person", person.Name, person)
		}
	}
	return workflow.Missing("person", v.param("user"))
}

func editPerson(v *visit) error {
	args := account.UpdatePersonArgs{Permissions: ticked[account.Permission](v, "permissions"), Disabled: new(v.values.Has("disabled"))}
	if password := v.values.Get("password"); password != "" {
		args.Password = &password
	}
	return v.then("/people", errorOf(call(v, v.auth.UpdatePerson, args, "user", "name")))
}
