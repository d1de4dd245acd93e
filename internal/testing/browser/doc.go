// Package browser drives the panel in Chromium, and checks its pages with axe-core.
// Run it with make test-browser; SCREENSHOTS=dir also saves each page that it checks.
package browser
