package panel

import (
	"fmt"
	"net/url"
	"strconv"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/workflow"
)

func peoplePage(req *request) error {
	result, err := call(req, req.auth.People, account.ListPeopleArgs{})
	if err != nil {
		return err
	}
	req.setDefaults(url.Values{"permissions": texts([]account.Permission{account.MayView, account.MayManage, account.MayReview})})
	return req.show("people", "People", result.Users)
}

func createPerson(req *request) error {
	args := account.CreatePersonArgs{Permissions: ticked[account.Permission](req, "permissions")}
	return req.redirect("/people", errorOf(call(req, req.auth.CreatePerson, args, "name", "email", "password")))
}

func personPage(req *request) error {
	result, err := call(req, req.auth.People, account.ListPeopleArgs{})
	if err != nil {
		return err
	}
	for _, person := range result.Users {
		if fmt.Sprint(person.ID) == req.param("user") {
			req.setDefaults(url.Values{"name": {person.Name}, "permissions": texts(person.Permissions), "disabled": {strconv.FormatBool(person.Disabled)}})
			return req.show("person", person.Name, person)
		}
	}
	return workflow.Missing("person", req.param("user"))
}

func editPerson(req *request) error {
	args := account.UpdatePersonArgs{Permissions: ticked[account.Permission](req, "permissions"), Disabled: new(req.values.Has("disabled"))}
	if password := req.values.Get("password"); password != "" {
		args.Password = &password
	}
	return req.redirect("/people", errorOf(call(req, req.auth.UpdatePerson, args, "user", "name")))
}
