// Package night works a backlog with the built server and two runners, through kills and other faults, and judges the main branch that results.
// Run it with make night.
package night
