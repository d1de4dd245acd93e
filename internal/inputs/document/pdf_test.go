package document_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/inputs"
	"github.com/batonqueue/baton/internal/inputs/document"
	. "github.com/batonqueue/baton/internal/testing/pdftest"
)

func requestFor(t *testing.T, name, content string) document.Request {
	dir := t.TempDir()
	ShareEngine(t, dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	return document.Request{
		Path: filepath.Join(dir, name), Format: document.FormatOf(name), MaxPictures: 10, EngineDir: filepath.Join(dir, inputs.EngineDir), Timeout: document.Timeout,
	}
}

func read(t *testing.T, name, content string) document.Content {
	read, err := document.Reader{}.Read(t.Context(), requestFor(t, name, content))
	require.NoError(t, err)
	return read
}

func TestAPageReadsTheSameInEveryDirection(t *testing.T) {
	cases := []struct{ operators, text string }{
		{"(85%) Tj", "85%"},
		// Spreadsheets set neighbouring cells as one string, with wide spacing between its characters.
		{"(Island) Tj 60 0 Td 30 Tc (30) Tj 0 Tc 80 0 Td (1,250) Tj", "Island\t3\t0\t1,250"},
		{"[(12) -400 (34) -20 (5)] TJ", "12 345"},
		{"(10) Tj /F 8 Tf 5 Ts (-12) Tj 0 Ts /F 12 Tf ( m) Tj", "10⁻¹² m"},
		{"(10) Tj /F 8 Tf 5 Ts (2.5) Tj 0 Ts /F 12 Tf (, e) Tj /F 8 Tf 5 Ts (2n) Tj 0 Ts", "10^(2.5), e^(2n)"},
		{"(10) Tj 4 Ts (3) Tj 0 Ts", "10 3"},
		{"(101) Tj /F 8 Tf -2 Ts (2) Tj 0 Ts", "101 2"},
		{"(1) Tj /F 8 Tf 8 4 Td (1) Tj 0 -8 Td (2) Tj", "1 1\n2"},
		{"/Math 12 Tf (AB) Tj", "𝑘𝜔"},
		{"/Unnamed 12 Tf (67) Tj", "6\uFFFD"},
		{"(shown) Tj 2000 0 Td (beyond the page) Tj", "shown"},
	}
	for name, turn := range map[string]struct{ matrix, entries string }{
		"upright": {"1 0 0 1 100 400", ""}, "landscape": {"0 1 -1 0 300 100", "/Rotate 90"}, "sideways": {"0 -1 1 0 300 700", ""}, "scaled": {"2 0 0 2 100 400", ""},
	} {
		var pages []Page
		for _, c := range cases {
			pages = append(pages, Page{Content: fmt.Sprintf("%s cm BT /F 12 Tf 0 40 Td (Results) Tj 0 -40 Td %s ET", turn.matrix, c.operators), Entries: turn.entries})
		}
		request := requestFor(t, "a.pdf", New(pages...))
		request.MaxPictures = 0
		content, err := document.Reader{}.Read(t.Context(), request)
		require.NoError(t, err)
		for i, page := range strings.Split(content.Text, "[Page ")[1:] {
			_, text, _ := strings.Cut(page, "]\n")
			assert.Equal(t, cases[i].text, strings.TrimSpace(strings.Replace(text, "Results", "", 1)), name)
		}
		assert.Equal(t, []string{"has symbols on page 10 that its fonts do not name, which stand as \uFFFD in the text and may change the next one, as a stroke turns = into ≠"}, content.Notes, name)
	}
}

// hasInk reports whether a page's picture is dark anywhere in an area, which is in points from the bottom left.
func hasInk(t *testing.T, picture document.Picture, area image.Rectangle) bool {
	page, err := jpeg.Decode(bytes.NewReader(picture.Data))
	require.NoError(t, err)
	require.Equal(t, image.Pt(1350, 1800), page.Bounds().Size())
	for x := area.Min.X * 9 / 4; x < area.Max.X*9/4; x++ {
		for y := area.Min.Y * 9 / 4; y < area.Max.Y*9/4; y++ {
			if color.GrayModel.Convert(page.At(x, 1799-y)).(color.Gray).Y < 100 {
				return true
			}
		}
	}
	return false
}

func TestFormValuesAndCommentsAreRead(t *testing.T) {
	const field, box = "/Subtype /Widget /F 4 ", " /Rect [300 100 400 120]"
	content := read(t, "form.pdf", New(Page{Content: Text(50, 700, 12, "Order"), Annotations: []string{
		field + "/FT /Tx /T (Mass) /V (250 g) /Rect [100 600 200 620]",
		field + "/FT /Tx /T (Length)" + box,
		field + "/FT /Tx /T (Password) /V (hunter2) /Ff 8192" + box,
		field + "/FT /Btn /T (Repeated) /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >>" + box,
		field + "/FT /Btn /T (Late) /V /Off /AS /Off /AP << /N << /Yes 3 0 R >> >>" + box,
		field + "/FT /Btn /Ff 32768 /T (Unit) /V /Gram /AS /Gram /AP << /N << /Gram 3 0 R >> >>" + box,
		field + "/FT /Ch /Ff 131072 /T (Metal) /Opt [[(1) (Steel)] [(2) (Brass)]] /V (2)" + box,
		"/Subtype /Text /T (Tutor) /Contents <FEFF0047007200F600DF0065000D0032>" + box,
		"/Subtype /FreeText /Contents (Skip part 3) /DA (/F 12 Tf)" + box,
		"/Subtype /Text /F 2 /Contents (Hidden)" + box,
	}}))
	assert.Equal(t, `[Page 1]
Order
[Form field "Mass": 250 g]
[Form field "Length": (empty)]
[Form field "Repeated": ticked]
[Form field "Late": not ticked]
[Form field "Unit": ticked, as the option "Gram"]
[Form field "Metal": Brass]
[Comment by Tutor: Größe
2]
[Comment: Skip part 3]

`, content.Text)
	assert.True(t, hasInk(t, content.Pictures[0], image.Rect(101, 603, 140, 617)), "the value is in the picture too")
}

func TestPagesThatAreMostlyPictureAreDrawnAndNamed(t *testing.T) {
	const photo = "q 400 0 0 400 100 100 cm /Photo Do Q\n"
	header := Text(50, 760, 10, "Laboratory course, sheet 4")
	content := read(t, "figures.pdf", New(
		Page{Content: photo},
		Page{Content: header + photo},
		Page{Content: header + strings.Repeat("100 100 m 500 500 l S\n", 200)},
		Page{Content: header + "q 20 0 0 20 500 750 cm /Photo Do Q"},
		Page{Content: "100 100 400 400 re f", Entries: "/Group << /S /Transparency /I true >>"},
	))
	assert.Equal(t, []string{"has little or no text on pages 1-3, 5, so what is there can be seen only in the pictures"}, content.Notes)
	require.Len(t, content.Pictures, 5)
	for _, page := range []int{0, 1, 2, 4} {
		assert.True(t, hasInk(t, content.Pictures[page], image.Rect(290, 290, 310, 310)), page)
		assert.False(t, hasInk(t, content.Pictures[page], image.Rect(0, 0, 90, 90)), "the paper is white")
	}
}

func TestSlowReadingEndsOnTimeAndKeepsWhatItHas(t *testing.T) {
	// Drawing this page takes minutes.
	request := requestFor(t, "slow.pdf", New(Page{Content: Text(50, 700, 12, "Readable") + strings.Repeat("q 600 0 0 800 0 0 cm /Photo Do Q\n", 20_000)}))
	synctest.Test(t, func(t *testing.T) {
		useUpTheTime := func(step string) {
			if strings.HasPrefix(step, "the picture") {
				time.Sleep(request.Timeout)
			}
		}
		content, err := document.Reader{Progress: useUpTheTime}.Read(t.Context(), request)
		require.NoError(t, err)
		assert.Empty(t, content.Pictures, "the reader was ended before it had drawn the page")
		assert.Contains(t, content.Text, "Readable")
		assert.Contains(t, content.Notes, "was not read to its end, since that took more than 5m0s")
	})

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := document.Reader{Progress: func(string) { cancel() }}.Read(ctx, request)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestStruckSignsAndEmptyCellsKeepTheirMeaning(t *testing.T) {
	file, err := os.ReadFile("../testdata/signs.pdf")
	require.NoError(t, err)
	content := read(t, "signs.pdf", string(file))
	assert.Contains(t, content.Text, "a ≠ b and x ∉ S and p ≢ q, y ∉ T")
	assert.Contains(t, content.Text, "Item\tJan\tFeb\tMar\nApples\t10\t\t30\nPears\t\t5\t6\n\t1\t2\t3\n")
	assert.Empty(t, content.Notes)
}

func TestNumbersFlushRightStayUnderTheirHeadings(t *testing.T) {
	table := "BT /F 12 Tf 50 700 Td (Item) Tj 100 0 Td (Jan) Tj 100 0 Td (Feb) Tj -200 -14 Td (Figs) Tj 150 0 Td (1) Tj 100 0 Td (2) Tj -250 -14 Td (Plums) Tj 250 0 Td (3) Tj ET"
	assert.Contains(t, read(t, "a.pdf", New(Page{Content: table})).Text, "Item\tJan\tFeb\nFigs\t1\t2\nPlums\t\t3")
}
