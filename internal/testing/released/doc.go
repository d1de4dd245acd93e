// Package released checks today's code against each released commit. Run it with make test-released.
//
// A release makes two promises: a program written against it keeps working, and data stored with it opens, whole.
// The suite builds both binaries and uses them only from outside. It imports none of Baton's types, because those
// change along with the code under test. To add a release, add its commit to the list in releases_test.go.
package released
