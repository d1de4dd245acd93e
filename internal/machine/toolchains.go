package machine

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/machine/sandbox"
)

// homeToolchains are what tools look for in a home to find the toolchains that the user has installed. None holds a credential.
var homeToolchains = []string{
	".rustup", ".pyenv", ".python-version", ".rbenv", ".ruby-version", ".nvm", ".node-version", ".volta", ".sdkman/candidates",
	".asdf", ".asdfrc", ".tool-versions", ".local/share/mise", uvPythons, ".jdks", ".m2/toolchains.xml", ".gem/ruby", ".local/share/gem/ruby",
	"texmf", ".TinyTeX", ".fonts", ".local/share/fonts", "Library/Fonts", "Library/Java", "Library/texmf",
}

// versionPatterns match what changes below one of [homeToolchains] when a version is installed or chosen.
var versionPatterns = []string{"version", "settings.toml", "update-hashes/*", "versions/*", "installs/*/*", "tools/user/*", "*/current"}

// installedVersions returns what decides the program behind a version manager's shim, which itself stays the same through an upgrade.
func (m *Machine) installedVersions() (versions []string) {
	for _, inHome := range slices.Concat(homeToolchains, homeSettings) {
		paths := []string{m.userPath(inHome)}
		for _, pattern := range versionPatterns {
			// The patterns are well formed, and a folder that cannot be read has no version to offer.
			matches, _ := fs.Glob(os.DirFS(paths[0]), pattern)
			for _, match := range matches {
				path := filepath.Join(paths[0], match)
				target, _ := os.Readlink(path)
				versions = append(versions, path+target)
				paths = append(paths, path)
			}
		}
		versions = append(versions, stampsOf(paths)...)
	}
	return versions
}

// homeSettings choose a tool's versions and mirrors. Programs get each that holds no credential.
var homeSettings = []string{
	".config/mise/config.toml", ".cargo/config.toml", ".cargo/config", ".config/go/env", "Library/Application Support/go/env",
	".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml",
}

// settingsAbove are files of a home that tools read because it is above their checkout. Yarn stops at one that it sees and cannot read.
var settingsAbove = []string{".yarnrc", ".yarnrc.yml", "package.json", ".editorconfig", ".browserslistrc"}

// toolchainVariables name a toolchain, or the certificates that it trusts.
var toolchainVariables = []string{
	"GOROOT", "JAVA_HOME", "ASDF_DIR", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE",
	"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE", "GIT_SSL_CAINFO",
}

// systemProgramDirs are too large to search for links at each start, and theirs lead nowhere but into the system.
var systemProgramDirs = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin"}

// homeTools returns the toolchains and settings that the user has, by the place in a home where tools look for them.
func (m *Machine) homeTools() map[string]string {
	tools := map[string]string{}
	for _, inHome := range slices.Concat(homeToolchains, homeSettings) {
		path := m.userPath(inHome)
		if exists(path) && (slices.Contains(homeToolchains, inHome) || !mayHoldCredential(path)) {
			tools[inHome] = path
		}
	}
	return tools
}

// harmlessSettingsAbove returns the paths of the user's settingsAbove that hold no credential.
func (m *Machine) harmlessSettingsAbove() (paths []string) {
	for _, name := range settingsAbove {
		if path := m.userPath(name); !mayHoldCredential(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// pythonUserSites returns the directories of the packages that the user has installed with pip install --user.
func (m *Machine) pythonUserSites() (inHome []string) {
	// The pattern is valid.
	inHome, _ = fs.Glob(os.DirFS(m.userHome()), ".local/lib/python*/site-packages")
	return inHome
}

// toolchains returns the paths of the user's toolchains, for a program with this environment: the known ones, and all that PATH leads to.
func (m *Machine) toolchains(env config.Environment) (paths []string) {
	for _, path := range m.homeTools() {
		paths = append(paths, path)
	}
	for _, inHome := range append(m.pythonUserSites(), playwrightBrowsers()) {
		paths = append(paths, m.userPath(inHome))
	}
	for _, name := range toolchainVariables {
		paths = append(paths, filepath.SplitList(env[name])...)
	}
	for _, dir := range filepath.SplitList(env["PATH"]) {
		// Programs write in the state directory, so the links there are not to be followed.
		if filepath.IsAbs(dir) && !m.isInState(dir) && !slices.Contains(systemProgramDirs, dir) {
			paths = append(paths, m.installedIn(filepath.Clean(dir))...)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !filepath.IsAbs(path) || !exists(path) || m.holdsUserFiles(path) })
}

// isInState reports whether a path, as it is written, is in one of the directories that the machine keeps for programs.
func (m *Machine) isInState(path string) bool {
	return slices.ContainsFunc(m.sandbox.state.programDirs(), func(dir string) bool {
		_, inside := below(dir, path)
		return inside
	})
}

// installedIn returns a directory of programs, and what those need: the installation around it, and all that its links lead to.
func (m *Machine) installedIn(dir string) []string {
	paths := append([]string{dir}, installationAround(dir)...)
	// PATH often names directories that do not exist.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			paths = append(paths, programFiles(filepath.Join(dir, entry.Name()))...)
		}
	}
	return paths
}

// programFiles returns a program's or a script's path and the installation that it belongs to, or nothing if it is not a file.
func programFiles(path string) []string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	return append([]string{path}, installationAround(filepath.Dir(resolved))...)
}

// installationAround returns the directory that the programs in dir load their libraries from, if there is one. A repository with
// folders of the same names is not taken for one.
func installationAround(dir string) []string {
	const modules = string(filepath.Separator) + "node_modules"
	if before, _, found := strings.Cut(dir, modules+string(filepath.Separator)); found {
		return []string{before + modules}
	}
	if slices.Contains([]string{"bin", "sbin", "condabin", "shims"}, filepath.Base(dir)) {
		dir = filepath.Dir(dir)
	}
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	if slices.ContainsFunc([]string{"lib", "lib64", "libexec", "node_modules"}, has) && !has(".git") {
		return []string{dir}
	}
	return nil
}

// holdsUserFiles reports whether path is one of the directories where all kinds of the user's files are, or is around one.
func (m *Machine) holdsUserFiles(path string) bool {
	dirs := []string{m.userHome(), m.userPath(".config"), m.userPath(".local/share"), m.userPath(".cargo"), os.TempDir()}
	return slices.ContainsFunc(dirs, func(dir string) bool { return sandbox.Contains(path, dir) })
}

// credentialsIn returns the files with credentials that lie in a toolchain's directory.
func credentialsIn(toolchain string) (paths []string) {
	for _, name := range []string{".env", ".npmrc", "etc/npmrc", "pip.conf", ".condarc"} {
		path := filepath.Join(toolchain, name)
		if name == ".env" && exists(path) || mayHoldCredential(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
