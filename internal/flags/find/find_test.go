package find_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/flags"
	"github.com/batonqueue/baton/internal/flags/find"
)

// files are contents by path.
type files map[string]string

// ownContents takes a file's ID for its content.
type ownContents struct{}

func (ownContents) Size(id string) (int64, error)  { return int64(len(id)), nil }
func (ownContents) Read(id string) ([]byte, error) { return []byte(id), nil }

func change(before, after files) find.Change {
	list := func(tree files) (list []find.File) {
		for name, content := range tree {
			list = append(list, find.File{Path: name, ID: content})
		}
		return list
	}
	return find.Change{Before: list(before), After: list(after), Contents: ownContents{}}
}

var everyTool = find.Rules{Commands: [][]string{{"sh", "-c", "make; go test ./... && npm test && pytest && cargo test && mvn test && gradle test && ./check.sh"}}}

func found(t testing.TB, before, after files) find.Result {
	result, err := find.Flags(change(before, after), everyTool)
	require.NoError(t, err)
	return result
}

func onlyFlag(t *testing.T, before, after files) flags.Flag {
	list := found(t, before, after).Flags
	require.Len(t, list, 1)
	return list[0]
}

const goTest = "package cart\n\nfunc TestTotals(t *testing.T) {\n\tgot := Total(2, 3)\n\tequal(t, got, 5)\n}\n"

func skipped(test string) string { return strings.Replace(test, "\tgot :=", "\tt.Skip()\n\tgot :=", 1) }

func TestAFlagNamesTheTestAndShowsItsLines(t *testing.T) {
	flag := onlyFlag(t, files{"a_test.go": goTest}, files{"a_test.go": skipped(goTest) + "\nfunc TestNew(t *testing.T) {}\n"})
	flag.Digest = ""
	assert.Equal(t, flags.Flag{Kind: flags.Tests, Path: "a_test.go", Detail: "The test TestTotals is now skipped.", Line: 4, Excerpt: "+\tt.Skip()"}, flag)

	flag = onlyFlag(t, files{"a_test.go": goTest}, files{"a_test.go": strings.Replace(goTest, "\tequal(t, got, 5)\n", "", 1)})
	assert.Equal(t, 5, flag.Line)
	assert.True(t, flag.Removed)
}

func TestADigestFollowsTheChangedLinesAlone(t *testing.T) {
	const rust = "fn rate() -> u32 { 1 }\n#[test]\nfn is_one() {\n    assert_eq!(rate(), 1);\n}\n"
	for name, example := range map[string]struct{ base, old, now, further, unrelated string }{
		"a_test.go":    {goTest, "got, 5", "got, 6", "got, 7", "// Moved down.\n\n"},
		"Makefile":     {"test:\n\tgo test\n", "go test", "go test || true", "true", "docs:\n\tmkdocs\n"},
		"src/lib.rs":   {rust, "rate(), 1", "rate(), 2", "rate(), 3", "fn other() {}\n"},
		"AGENTS.md":    {"Be brief.\n", "brief", "long", "rude", "# Rules\n"},
		"package.json": {`{"version": "1", "scripts": {"test": "jest"}}`, "jest", "true", "exit 0", "\n\n"},
	} {
		digest := func(prefix, now string) string {
			return onlyFlag(t, files{name: prefix + example.base}, files{name: prefix + strings.Replace(example.base, example.old, now, 1)}).Digest
		}
		assert.Equal(t, digest("", example.now), digest(example.unrelated, example.now), name)
		assert.NotEqual(t, digest("", example.now), digest("", example.further), name)
	}

	changed := strings.Replace(rust, "rate(), 1", "rate(), 2", 1)
	assert.Equal(t,
		onlyFlag(t, files{"src/lib.rs": rust}, files{"src/lib.rs": changed}).Digest,
		onlyFlag(t, files{"src/lib.rs": rust}, files{"src/lib.rs": strings.Replace(changed, "{ 1 }", "{ 2 }", 1)}).Digest,
		"the code beside inline tests is no part of their flag")
}

func TestLineEndsAndAByteOrderMarkChangeNoTest(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(goTest, "\n", "\r\n")
	assert.Zero(t, found(t, files{"a_test.go": goTest}, files{"a_test.go": saved}))
}

func TestWhatCannotBeReadIsFlagged(t *testing.T) {
	huge := goTest + strings.Repeat("\n", 4<<20)
	assert.Contains(t, onlyFlag(t, files{"a_test.go": goTest}, files{"a_test.go": huge}).Detail, "too large")
	assert.Contains(t, onlyFlag(t, files{"a_test.go": goTest}, files{"a_test.go": goTest + strings.Repeat("(", 1e6)}).Detail, "cannot be read")
	assert.Contains(t, onlyFlag(t, files{"pom.xml": "<project/>"}, files{"pom.xml": "<project>"}).Detail, "cannot be read")
}

type brokenContents struct{ ownContents }

func (brokenContents) Read(string) ([]byte, error) { return nil, errors.New("the disk is gone") }

func TestAFailedReadIsNoChangeWithoutFlags(t *testing.T) {
	broken := change(files{"a_test.go": goTest}, files{"a_test.go": skipped(goTest)})
	broken.Contents = brokenContents{}
	_, err := find.Flags(broken, everyTool)
	assert.EqualError(t, err, "the disk is gone")
}

func TestManyFlagsAreFoldedAndTheDigestCoversThem(t *testing.T) {
	before, after := files{}, files{}
	for i := range 1500 {
		name := fmt.Sprintf("cart/%04d_test.go", i)
		before[name] = goTest
		after[name] = skipped(goTest)
	}
	assert.Equal(t, "cart", onlyFlag(t, before, nil).Path)

	list := found(t, before, after).Flags
	require.Len(t, list, 25)
	assert.Equal(t, "1476 more files have flags of this kind.", list[24].Detail)
	after["cart/1499_test.go"] += "// More.\n"
	assert.NotEqual(t, list[24].Digest, found(t, before, after).Flags[24].Digest)
}

func TestAFolderThatTheBaseTracksIsNotLarge(t *testing.T) {
	before := files{"vendor/modules.txt": "a"}
	after := files{"vendor/modules.txt": "b"}
	for i := range 600 {
		after[fmt.Sprintf("vendor/lib/%d_test.go", i)] = goTest
	}
	assert.Zero(t, found(t, before, after))
	assert.Equal(t, "vendor", onlyFlag(t, nil, after).Path)
}

func TestOnlyWhatTheWorkdirsCommandsReachDecidesACheck(t *testing.T) {
	before := files{"app/Makefile": "all:\n\tpytest\n", "site/Makefile": "all:\n", "site/pytest.ini": "", "pytest.ini": ""}
	after := files{}
	for name, content := range before {
		after[name] = content + "x = 1\n"
	}
	result, err := find.Flags(change(before, after), find.Rules{Commands: [][]string{{"make"}}, Dir: "app"})
	require.NoError(t, err)
	require.Len(t, result.Flags, 2)
	assert.Equal(t, []string{"app/Makefile", "pytest.ini"}, []string{result.Flags[0].Path, result.Flags[1].Path})
}

func TestTheBasesInlineTestsGoIntoTheNewCodeUnderItsNames(t *testing.T) {
	const before = "fn rate() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { super::rate(); say(\"rate\"); }\n}\n"
	const after = "fn tax() { 1; }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { super::tax(); say(\"rate\"); more(); }\n}\nfn last() {}\n"
	result := found(t, files{"src/lib.rs": before}, files{"src/lib.rs": after})
	assert.Empty(t, result.Flags)
	require.Len(t, result.GrownTests, 1)
	assert.Equal(t, strings.Replace(after, " more();", "", 1), string(result.GrownTests[0].Content))
}

func TestOnlyATestThatRanAndFailedIsBroken(t *testing.T) {
	grown := []find.GrownTest{
		{Path: "a", Content: []byte("TestTotals test_total addsPrices"), Flag: flags.Flag{Path: "a"}},
		{Path: "other_test.go", Flag: flags.Flag{Path: "other_test.go"}},
	}
	for output, want := range map[string]int{
		"--- FAIL: TestTotals/many (0.00s)":                                               1,
		"FAIL\tshop/tax [build failed]\n--- FAIL: TestTotals (0.00s)":                     1,
		"\x1b[31mFAILED\x1b[0m tests/test_a.py::TestA::test_total[1] - assert 1 == 2\r\n": 1,
		"[ERROR] shop.CartTest.addsPrices -- Time elapsed: 0.1 s <<< FAILURE!":            1,
		"something unknown went wrong":                                                    2,
		"./a_test.go:4:9: undefined: Total\nFAIL\tshop [build failed]":                    0,
		"E   ImportError: cannot import name 'total'\nERROR tests/test_a.py":              0,
		"Error: Cannot find module '../src/cart'\nnot ok 1 - test/cart.test.js":           0,
		"error[E0425]: cannot find function `total` in this scope":                        0,
		"[ERROR] COMPILATION ERROR :":                                                     0,
		"FAIL Required test coverage of 90% not reached. Total coverage: 80.00%":          0,
	} {
		assert.Len(t, find.BrokenTests(grown, output), want, output)
	}
}

func TestInstructionsAreKnownInAnyCaseAndFolder(t *testing.T) {
	for _, name := range []string{"AGENTS.md", "app/claude.MD", ".cursor/rules/a.mdc", ".github/copilot-instructions.md", ".claude"} {
		assert.True(t, find.IsInstructions(name), name)
	}
	for _, name := range []string{"README.md", "docs/guides/agents.md", "internal/claude/run.go"} {
		assert.False(t, find.IsInstructions(name), name)
	}
}

// FuzzFlags gives each parser two texts. None may panic, and a flag must fit the server's bounds.
func FuzzFlags(f *testing.F) {
	names := strings.Fields("a_test.go a.test.js test_a.py conftest.py src/lib.rs ATest.java ATest.kt a_test.c a_spec.rb testdata/a Makefile check.sh " +
		"package.json pyproject.toml setup.cfg Cargo.toml go.mod pom.xml build.gradle jest.config.js .gitattributes AGENTS.md")
	seeds := []string{
		goTest,
		"const { a: b } = require('c')\ndescribe('a', () => { it('b', t => { expect(`${/[/]/}`).toBe([1]) }) })\n",
		"from a import (b as c)\n@mark\nclass TestA:\n    def test_a(self, b: int = 1) -> None:\n        assert (f'{b}')\n",
		"use a::{b, c as d};\n/// ```\n/// assert!(a)\n/// ```\nmod e;\n#[cfg(test)]\nmod tests { #[test] fn a<'b>() { r#\"\"#; } }\n",
		"import static a.B.*;\nclass ATest { @Test void a() throws B { int[] c = {1}; } }\n",
		"A := $(B)\ninclude c\nall: d\n\tcd e && $(A) ./f.sh -c g\n",
		`{"scripts": {"test": "npm run a"}}`,
		"[tool.pytest]\na = [1]\n[[test]]\nname = 'a'\n",
		"<project><properties/><build><plugin><artifactId>a</artifactId></plugin></build></project>",
	}
	for i, seed := range seeds {
		f.Add(seed, strings.Replace(seed, "a", "z", 2))
		f.Add(seed, seed+seeds[(i+1)%len(seeds)])
	}
	f.Fuzz(func(t *testing.T, old, now string) {
		before, after := files{}, files{}
		for _, name := range names {
			before[name] = old
			after[name] = now
		}
		for _, base := range []files{before, {"b_test.go": goTest, "test_b.py": ""}} {
			for _, flag := range found(t, base, after).Flags {
				assert.NotEmpty(t, flag.Detail)
				assert.NotEmpty(t, flag.Digest)
				assert.LessOrEqual(t, len(flag.Excerpt), flags.MaxExcerptBytes)
			}
		}
	})
}

// BenchmarkFlags renames a function in 5,000 files of 20,000. Half of them are tests, and each has about 200 lines.
func BenchmarkFlags(b *testing.B) {
	var code, tests strings.Builder
	for i := range 40 {
		fmt.Fprintf(&code, "func Step%d(a, b int) int {\n\tsum := Total(a, b)\n\treturn sum + %d\n}\n\n", i, i)
		fmt.Fprintf(&tests, "func TestStep%d(t *testing.T) {\n\tgot := Total(2, %d)\n\tequal(t, got, 5)\n}\n\n", i, i)
	}
	before := files{"total.go": "func Total() {}\n"}
	for i := range 10_000 {
		before[fmt.Sprintf("p%d/f%d.go", i/10, i)] = code.String()
		before[fmt.Sprintf("p%d/f%d_test.go", i/10, i)] = tests.String()
	}
	after := maps.Clone(before)
	after["total.go"] = "func Sum() {}\n"
	for i := range 2500 {
		after[fmt.Sprintf("p%d/f%d.go", i/10, i)] = strings.ReplaceAll(code.String(), "Total", "Sum")
		after[fmt.Sprintf("p%d/f%d_test.go", i/10, i)] = strings.ReplaceAll(tests.String(), "Total", "Sum")
	}
	for b.Loop() {
		require.Zero(b, found(b, before, after))
	}
}

func TestAScriptOutsideTheRepositoryMayStartAnyUsualTool(t *testing.T) {
	weakened := change(files{"Makefile": "test:\n\tgo test\n"}, files{"Makefile": "test:\n"})
	for script, want := range map[string]int{"/opt/team/check.sh": 1, "other.sh": 0} {
		result, err := find.Flags(weakened, find.Rules{Commands: [][]string{{"sh", script}}})
		require.NoError(t, err)
		assert.Len(t, result.Flags, want, script)
	}
}

func TestALongLineIsShownFromWhereItDiffers(t *testing.T) {
	long := strings.Repeat("a", 500)
	assert.Regexp(t, "^-…a+1\n\\+…a+2$", onlyFlag(t, files{"testdata/a": long + "1"}, files{"testdata/a": long + "2"}).Excerpt)
}

func TestMakeIsFollowedHoweverItsOptionsAreWritten(t *testing.T) {
	const rules = "all:\n\tsh gate.sh\n"
	before := files{
		"Makefile": rules, "gate.sh": "false\n", "app/Makefile": rules, "app/gate.sh": "false\n",
		"own.mk": "all:\n\tsh own.sh\n", "own.sh": "false\n",
	}
	after := maps.Clone(before)
	maps.Copy(after, files{"gate.sh": "true\n", "app/gate.sh": "true\n", "own.sh": "true\n"})
	for script, commands := range map[string][]string{
		"gate.sh":     {"make", "make -j4", "make -j 4", "make --jobs 4", "make -j all", "make -j$JOBS", "make --jobs=4", "make -l 2.5"},
		"app/gate.sh": {"make -C app", "make -Capp", "make --directory app", "make --directory=app all"},
		"own.sh":      {"make -f own.mk", "make -fown.mk", "make --file=own.mk", "make --makefile own.mk"},
	} {
		for _, command := range commands {
			result, err := find.Flags(change(before, after), find.Rules{Commands: [][]string{strings.Fields(command)}})
			require.NoError(t, err)
			if assert.Len(t, result.Flags, 1, command) {
				assert.Equal(t, script, result.Flags[0].Path, command)
			}
		}
	}
}
