package store

import (
	"fmt"

	"github.com/batonqueue/baton/internal/store/db"
)

// Request identifies a call that its caller may repeat.
type Request struct {
	Credential string
	Operation  string
	RequestID  string
}

func (tx *Tx) lockRequest(request Request) {
	queueExec(tx, (*db.Queries).LockByName, fmt.Sprintf("request %q", request))
}

// FirstResult returns what the request answered before, or nil. A repeat that races with the
// first call waits for it.
func (tx *Tx) FirstResult(request Request) ([]byte, error) {
	tx.lockRequest(request)
	result, err := fetch(tx, (*db.Queries).RepeatRequest, db.RepeatRequestParams(request))
	return result, orMissing(err, nil)
}

// SaveResult keeps a request's result for 24 hours.
func (tx *Tx) SaveResult(request Request, result []byte) {
	queueExec(tx, (*db.Queries).SaveRequestResult, db.SaveRequestResultParams{
		Credential: request.Credential, Operation: request.Operation, RequestID: request.RequestID, Result: result,
	})
}

// DeleteResult drops the request's result, unless a repeat has been given it. It reports whether it did.
func (tx *Tx) DeleteResult(request Request) (bool, error) {
	tx.lockRequest(request)
	dropped, err := fetch(tx, (*db.Queries).DeleteUnrepeatedRequest, db.DeleteUnrepeatedRequestParams(request))
	return dropped > 0, err
}

// DeleteOldRequests deletes the results that are past their 24 hours, and returns how many. It also deletes the forms' results that have expired.
func (tx *Tx) DeleteOldRequests() (int64, error) {
	queueExec(tx, noArgsExec((*db.Queries).DeleteOldFormResults), none{})
	return fetch(tx, noArgs((*db.Queries).DeleteOldRequests), none{})
}
