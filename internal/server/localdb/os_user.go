//go:build unix

package localdb

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// osUserFor returns the operating-system user to run PostgreSQL as, or nil for the current user. PostgreSQL refuses to run as root,
// so root gives a new home directory to "postgres" or "nobody", and from then on uses whoever owns it.
func osUserFor(home *os.File) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	var stat syscall.Stat_t
	if err := syscall.Fstat(int(home.Fd()), &stat); err != nil {
		return nil, err
	}
	if stat.Uid != 0 {
		return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
	}

	postgres, _ := user.Lookup("postgres")
	nobody, _ := user.Lookup("nobody")
	account := cmp.Or(postgres, nobody)
	if account == nil {
		return nil, errors.New(`PostgreSQL does not run as root, and there is no account "postgres" or "nobody"; run baton as another user`)
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	if err := cmp.Or(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, home.Chown(uid, gid)
}
