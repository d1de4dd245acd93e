// Package workflow holds Baton's rules: who may do what, and what each move does to a task.
//
// It does no I/O. A caller passes a request through [Admit], loads the task into a [Move],
// calls one method, and stores what the Move then holds.
package workflow
