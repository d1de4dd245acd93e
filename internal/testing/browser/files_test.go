//go:build browser

package browser

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
)

// choose picks a file in the page's upload form.
func (b tab) choose(path string) {
	b.t.Helper()
	absolute, err := filepath.Abs(path)
	require.NoError(b.t, err)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{absolute}))
}

// openPDF scrolls to the first PDF among a report's outputs, waits until the browser's viewer shows it, and returns its bytes.
func (b tab) openPDF() string {
	b.t.Helper()
	evaluate[bool](b, `document.querySelector(".outputs iframe").scrollIntoView(); true`)
	Eventually(b.t, "the browser's viewer opens the PDF", func() bool {
		found, err := chromedp.Call(b.ctx, target.GetTargets, target.GetTargetsParams{})
		return err == nil && slices.ContainsFunc(found.TargetInfos, func(info *target.Info) bool {
			return info.Type == "iframe" && strings.HasPrefix(info.URL, "chrome-extension://")
		})
	})
	encoded := evaluate[string](b, `fetch(document.querySelector(".outputs iframe").src).then(answer => answer.bytes()).then(bytes => btoa(String.fromCharCode(...bytes)))`)
	content, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(b.t, err)
	return string(content)
}

// plotPNG returns a picture of a damped wave.
func plotPNG(t *testing.T) string {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 320))
	for x := range 640 {
		for thickness := range 4 {
			picture.Set(x, 160+thickness-int(140*math.Exp(-float64(x)/250)*math.Cos(float64(x)/25)), color.RGBA{61, 82, 201, 255})
		}
	}
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, picture))
	return encoded.String()
}

const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 55>> stream
BT /F 24 Tf 72 760 Td (The stiffness of a spring) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
`

func TestOutputsAreShownAndNoneRuns(t *testing.T) {
	w := Start(t)
	task := w.Task(`"spec": "Find the spring's stiffness.", ` + HumanStage)
	w.PutInput(task, "measurements.csv", "mass,length\n1,2\n")
	w.PutInput(task, "photos/the set-up from above, with the ruler and both of the weights.png", plotPNG(t))
	b := signedInTab(w, "/tasks/1")
	b.checkAccessibility("inputs")

	const script = `<script>localStorage.setItem("ran", location.href)</script>`
	pack := w.Claim()
	w.PutOutput(pack, "figures/wave.png", plotPNG(t))
	w.PutOutput(pack, "report.pdf", onePagePDF)
	w.PutOutput(pack, "fit.csv", "k\n24.5\n")
	drawing := w.PutOutput(pack, "figures/fit.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="320">`+script+`<path d="M20 300 620 20" stroke="green" stroke-width="3"/></svg>`)
	page := w.PutOutput(pack, "coverage.html", "<!doctype html>"+script)
	w.Report(pack, "The stiffness is 24.5 N/m.")

	b.open(w.URL + "/tasks/1")
	Eventually(t, "both pictures are drawn", func() bool {
		return evaluate[int](b, `[...document.querySelectorAll(".outputs img")].filter(e => e.naturalWidth === 640).length`) == 2
	})
	assert.Equal(t, onePagePDF, b.openPDF())
	b.checkAccessibility("outputs")

	saved := t.TempDir()
	_, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: saved})
	require.NoError(t, err)
	for name, id := range map[string]int64{"fit.svg": drawing.ID, "coverage.html": page.ID} {
		evaluate[bool](b, fmt.Sprintf(`location.href = "/files/%d"; true`, id))
		Eventually(t, "opening "+name+" saves it", func() bool {
			found, _ := filepath.Glob(filepath.Join(saved, name))
			return len(found) == 1
		})
	}
	assert.Equal(t, "/tasks/1", evaluate[string](b, "location.pathname"))
	assert.NotContains(t, b.storage(), `"ran"`)
}
