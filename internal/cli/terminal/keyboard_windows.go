package terminal

import (
	"context"
	"errors"
	"os"
)

// Keyboard reads nothing on Windows, where the commands that use it cannot start agents.
type Keyboard struct{ In *os.File }

var errNoKeyboard = errors.New("this command cannot ask questions on Windows")

// Line fails.
func (Keyboard) Line(context.Context) (string, error) { return "", errNoKeyboard }

// Answer fails.
func (Keyboard) Answer(context.Context, func()) (string, error) { return "", errNoKeyboard }
