package main

import (
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var claimField = regexp.MustCompile(`"claim":\s*"(\w+)"`)

// post is the script command "post PATH JSON", which makes a move that no command makes, with the key in WORKER.
// A claim that it gets is kept in CLAIM, and fills in $CLAIM in later JSON.
func post(ts *testscript.TestScript, _ bool, args []string) {
	body := strings.ReplaceAll(args[1], "$CLAIM", ts.Getenv("CLAIM"))
	request, err := http.NewRequest(http.MethodPost, ts.Getenv("BATON_URL")+"/api/v1"+args[0], strings.NewReader(body)) //nolint:noctx // A script has no context.
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+ts.Getenv("WORKER"))
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	ts.Check(err)
	if response.StatusCode != http.StatusOK {
		ts.Fatalf("%s", answer)
	}
	if claim := claimField.FindSubmatch(answer); claim != nil {
		ts.Setenv("CLAIM", string(claim[1]))
	}
}
