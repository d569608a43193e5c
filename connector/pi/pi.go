// Package pi installs the extension that gives the Pi coding agent its memory.
//
// The extension is TypeScript that Pi loads as it is, so installing means
// copying it into Pi's agent folder, beside a private settings file:
//
//	<agent dir>/extensions/remnic/
//	    index.ts, *.ts        the code; the first line of each marks it as ours
//	    settings.json         the keys, defaults and limits, shared with this package
//	    README.md
//	    remnic.config.json    the user's settings and the token
//	    tools.json            the daemon's last tool list
//	    undelivered/          notes of sessions that the daemon does not have in full
package pi

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"remnic/connector"
)

const (
	id = "pi"

	entryFile  = "index.ts"
	configFile = "remnic.config.json"
	toolsFile  = "tools.json"
	backlogDir = "undelivered"

	installCommand = "remnic connectors install " + id
	marker         = "// Written by `remnic connectors install`, which replaces this file."
)

//go:embed extension
var embedded embed.FS

// Connector is the connector of Pi.
type Connector struct{}

// Status reports whether our extension is in Pi's agent folder.
func (Connector) Status(m connector.Machine) connector.Status {
	dir := extensionDir(agentDir(m))
	return connector.Status{ID: id, Name: "Pi coding agent", Installed: isInstalled(dir), Path: dir}
}

// agentDir is found as Pi finds it.
func agentDir(m connector.Machine) string {
	if dir := m.Getenv("PI_CODING_AGENT_DIR"); dir != "" {
		return expandPath(m, dir)
	}
	return defaultAgentDir(m)
}

func defaultAgentDir(m connector.Machine) string { return filepath.Join(m.UserHome, ".pi", "agent") }

func extensionDir(agentDir string) string { return filepath.Join(agentDir, "extensions", "remnic") }

func expandPath(m connector.Machine, path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = m.UserHome + rest
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// sources returns the extension's files, by name, as they are to be on disk.
func sources() map[string][]byte {
	// The build guarantees that what is embedded can be read.
	entries, _ := fs.ReadDir(embedded, "extension")
	files := map[string][]byte{}
	for _, entry := range entries {
		data, _ := embedded.ReadFile("extension/" + entry.Name())
		if filepath.Ext(entry.Name()) == ".ts" {
			data = append([]byte(marker+"\n\n"), data...)
		}
		files[entry.Name()] = data
	}
	return files
}

func isInstalled(dir string) bool { return isMarked(filepath.Join(dir, entryFile)) }

func isMarked(path string) bool {
	data, _ := os.ReadFile(path)
	return bytes.Contains(data, []byte(marker))
}

// markedFiles names the code in dir that this version or another one wrote.
func markedFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".ts" && isMarked(filepath.Join(dir, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// holdsForeignExtension reports whether Pi would load something from dir that is not ours.
func holdsForeignExtension(dir string) bool {
	if isInstalled(dir) {
		return false
	}
	for _, name := range []string{entryFile, "index.js", "package.json"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}
