package store

import (
	"encoding/json"

	"github.com/batonqueue/baton/internal/runs"
	"github.com/batonqueue/baton/internal/store/db"
)

// RoleKey names the row of one role of a runner.
type RoleKey struct {
	Credential, Name string
	Role             runs.RunRole
	// ProjectID is nil for a runner that serves any project.
	ProjectID *int64
}

// StoredMachine is what a runner last said of its machine, with the orders that it has yet to take.
type StoredMachine struct {
	RoleKey
	Project string
	Machine runs.Machine
	Orders  []runs.Order
}

// PutMachine stores what a runner says of its machine. It reports false if the role has not been announced.
func (tx *Tx) PutMachine(role RoleKey, machine *runs.Machine) (bool, error) {
	stored, err := fetch(tx, (*db.Queries).PutMachine, db.PutMachineParams{
		Credential: role.Credential, Name: role.Name, Role: string(role.Role), ProjectID: role.ProjectID, Machine: machine,
	})
	return stored > 0, err
}

// TakeOrders returns the orders that wait for a runner, and forgets them.
func (tx *Tx) TakeOrders(role RoleKey) ([]runs.Order, error) {
	taken, err := fetch(tx, (*db.Queries).TakeOrders, db.TakeOrdersParams{Credential: role.Credential, Name: role.Name, Role: string(role.Role), ProjectID: role.ProjectID})
	if err != nil {
		return nil, orMissing(err, nil)
	}
	var orders []runs.Order
	err = json.Unmarshal(taken, &orders)
	return orders, err
}

// AddOrder leaves an order for a runner, unless the same one waits already.
func (tx *Tx) AddOrder(role RoleKey, order runs.Order) error {
	added, err := json.Marshal([]runs.Order{order})
	if err != nil {
		return err
	}
	queueExec(tx, (*db.Queries).AddOrder, db.AddOrderParams{Credential: role.Credential, Name: role.Name, Role: string(role.Role), ProjectID: role.ProjectID, Added: added})
	return nil
}

// Machines returns the machines of the runners that serve any of these projects, newest first.
func (tx *Tx) Machines(slugs []string) ([]StoredMachine, error) {
	rows, err := fetch(tx, (*db.Queries).ListMachines, db.ListMachinesParams{Slugs: slugs, RowLimit: runs.MaxListedMachines})
	return convert(rows, func(row db.ListMachinesRow) StoredMachine {
		role := RoleKey{Credential: row.Credential, Name: row.Name, Role: runs.RunRole(row.Role), ProjectID: row.ProjectID}
		return StoredMachine{RoleKey: role, Project: row.Project, Machine: *row.Machine, Orders: row.Orders}
	}), err
}

// DeletedProjects returns those of the slugs whose project has been deleted, and has no successor.
func (tx *Tx) DeletedProjects(slugs []string) ([]runs.DeletedProject, error) {
	rows, err := fetch(tx, (*db.Queries).ListDeletedProjects, slugs)
	return convert(rows, func(row db.DeletedProject) runs.DeletedProject { return runs.DeletedProject(row) }), err
}
