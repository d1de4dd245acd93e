package panel

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/escape"
	"github.com/batonqueue/baton/internal/support/texts"
	"github.com/batonqueue/baton/internal/transport/panel/chart"
	"github.com/batonqueue/baton/internal/transport/panel/markup"
	"github.com/batonqueue/baton/internal/workflow"
)

var functions = template.FuncMap{
	"static":             staticURL,
	"markdown":           markup.Markdown,
	"plain":              markup.Plain,
	"output":             markup.Output,
	"visible":            escape.Controls,
	"excerpt":            func(chars int, text string) string { return texts.Excerpt(text, chars) },
	"humanize":           humanize,
	"shortCommit":        shortCommit,
	"describeSetting":    describeSetting,
	"exactTime":          func(moment *time.Time) string { return moment.Format(time.RFC3339Nano) },
	"number":             formatNumber,
	"short":              func(n int64) string { return chart.Short(float64(n)) },
	"cost":               workflow.FormatCost,
	"duration":           formatDuration,
	"ago":                ago,
	"now":                time.Now,
	"flagKinds":          flags.Kinds,
	"flagSummary":        flags.Summary,
	"who":                plainName,
	"remedy":             remedyFor,
	"size":               workflow.FormatSize,
	"ruleURL":            ruleURL,
	"describeEntry":      describeEntry,
	"describeCredential": describeCredential,
	"browser":            browserName,
	"scope":              func(scope access.Scope) string { return scopeWords[scope].Label },

	"hint":         func(text string, f field) field { f.Hint = text; return f },
	"kind":         func(kind string, f field) field { f.Type = kind; return f },
	"autocomplete": func(purpose string, f field) field { f.Autocomplete = purpose; return f },
	"rows":         func(rows int, f field) field { f.Rows = rows; return f },
	"required":     func(f field) field { f.Required = true; return f },
	"lockedIf":     func(locked bool, f field) field { f.ReadOnly = locked; return f },
	"focusIf":      func(focus bool, f field) field { f.Focus = focus; return f },
	"withOptions":  func(options []option, f field) field { f.Options = options; return f },
	"withSettings": func(f field) field { f.Options = settingOptions[f.Name]; return f },
	"suggest":      func(names []string, f field) field { f.Suggestions = names; return f },
	"reviewModes":  reviewModeOptions,
	"events":       eventOptions,
	"orAny":        func(f field) field { f.Options = append(choices("", "Any"), f.Options...); return f },
	"choices":      choices,
	"projects":     projectOptions,
	"keyScopes":    keyScopeOptions,
	"permissions":  permissionOptions,
	"hours":        hourOptions,
	"statuses":     statusOptions,
}

func formatNumber(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

// humanize turns a name such as in_progress into words such as "In progress".
func humanize(name any) string {
	return texts.Capitalize(strings.ReplaceAll(fmt.Sprint(name), "_", " "))
}

// formatDuration words a number of seconds. It is never finer than a minute, so that a page stays the same between polls.
func formatDuration(seconds float64) string {
	minutes := int(seconds / 60)
	switch {
	case minutes < 1:
		return "under a minute"
	case minutes < 120:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%d hours", minutes/60)
	default:
		return fmt.Sprintf("%d days", minutes/(24*60))
	}
}

func ago(moment time.Time) string {
	elapsed := time.Since(moment)
	switch {
	// The database's clock may be a little ahead.
	case -time.Minute < elapsed && elapsed < -5*time.Second:
		return "in under a minute"
	case elapsed.Abs() < time.Minute:
		return "just now"
	case elapsed < 0:
		return "in " + formatDuration(-elapsed.Seconds())
	default:
		return formatDuration(elapsed.Seconds()) + " ago"
	}
}

// browserName shortens a User-Agent header enough to recognise one's own devices by.
func browserName(userAgent string) string {
	first := func(fallback string, marksAndNames ...string) string {
		for _, known := range choices(marksAndNames...) {
			if strings.Contains(userAgent, known.Value) {
				return known.Label
			}
		}
		return fallback
	}
	return first("A browser", "Firefox", "Firefox", "Edg", "Edge", "Chrome", "Chrome", "Safari", "Safari") +
		first("", "Android", " on Android", "iPhone", " on iPhone", "Windows", " on Windows", "Mac OS", " on macOS", "Linux", " on Linux")
}
