package process

import (
	"context"
	"os/exec"
)

// Run refuses: nothing here would end a program's descendants.
func Run(context.Context, Spec) (Result, error) {
	return Result{}, &StartError{"Baton cannot supervise programs on Windows; use WSL"}
}

// Detach does nothing on Windows.
func Detach(*exec.Cmd) {}
