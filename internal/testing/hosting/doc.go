// Package hosting tests Baton with what others host it on: PgBouncer, client programs that are newer than the database, and a disk
// that fills up. Its tests need the build tag hosting.
package hosting
