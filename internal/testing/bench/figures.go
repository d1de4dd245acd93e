package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
	"time"
)

// target is the bound that a figure should meet: a minimum or a maximum.
type target struct{ least, most float64 }

// targets has the figures of the last line. Those with no bound are only stated.
var targets = map[string]target{
	"night_vs_released":           {least: 2},
	"suite_runs_per_task":         {most: 1.75},
	"landing_vs_released":         {least: 8},
	"landing_one_bad_vs_released": {least: 2},
	"agent_runs_per_task_flaky":   {most: 2},
	"runner_vs_git":               {most: 1.5},
	"search_20k_vs_2k":            {most: 3},
	"dependents_2000_vs_released": {most: 0.2},

	"lone_move_vs_released":        {most: 1},
	"moves_vs_released":            {least: 1},
	"mcp_vs_rest":                  {least: 0.75},
	"claim_1m_vs_10k":              {most: 1.25},
	"page_100_vs_10":               {most: 3},
	"poll_vs_page":                 {most: 0.1},
	"heartbeat_100_vs_10":          {most: 1.3},
	"claim_50_streams_vs_none":     {most: 1.25},
	"claim_behind_profile_vs_none": {most: 1.25},
	"rss_mb_rise_100mib_file":      {most: 30},
	"pdf_text_vs_pdftotext":        {most: 2},

	"chain_end_vs_start":    {},
	"branches_5000_vs_none": {},
	"rest_vs_floor":         {},
	"stages_vs_river":       {},
	"wake_vs_river":         {},
	"rss_mb_1000_waiters":   {},
}

func (t target) verdict(value float64) string {
	if t == (target{}) {
		return ""
	}
	bound, met := fmt.Sprint("≥ ", t.least), value >= t.least
	if t.most > 0 {
		bound = fmt.Sprint("≤ ", t.most)
		met = value <= t.most
	}
	if !met {
		return bound + " MISSED"
	}
	return bound
}

// figures collects the results: one value for each name and round. A ratio is taken inside its round, so that
// a slow minute hits both its sides.
type figures struct {
	names  []string
	values map[string][]float64
}

func (f *figures) add(name string, value float64) {
	if f.values == nil {
		f.values = map[string][]float64{}
	}
	if f.values[name] == nil {
		f.names = append(f.names, name)
	}
	f.values[name] = append(f.values[name], value)
}

func (f *figures) print(to io.Writer) error {
	if len(f.names) == 0 {
		return nil
	}
	table, headline := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0), map[string]float64{}
	fmt.Fprintln(table, "FIGURE\tMEDIAN\tRANGE\tTARGET")
	for _, name := range f.names {
		values, verdict := f.values[name], ""
		if target, has := targets[name]; has {
			headline[name] = math.Round(median(values)*1000) / 1000
			verdict = target.verdict(median(values))
		}
		fmt.Fprintf(table, "%s\t%.4g\t%.4g to %.4g\t%s\n", name, median(values), slices.Min(values), slices.Max(values), verdict)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return json.NewEncoder(to).Encode(headline)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// p50 takes n samples, one after another, and returns their median.
func p50(n int, sample func() (milliseconds float64, err error)) (float64, error) {
	samples := make([]float64, n)
	for i := range samples {
		var err error
		if samples[i], err = sample(); err != nil {
			return 0, err
		}
	}
	return median(samples), nil
}
