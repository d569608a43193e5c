package pi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"remnic/connector"
	"remnic/internal/api"
	"remnic/internal/client"
	"remnic/internal/private"
)

const doctorTimeout = 5 * time.Second

// Doctor follows the extension's own steps: its files, its settings, the daemon.
func (Connector) Doctor(ctx context.Context, m connector.Machine) []connector.Check {
	dir := extensionDir(agentDir(m))
	checks := []connector.Check{checkFiles(dir)}
	if !isInstalled(dir) {
		return checks
	}
	path := filepath.Join(dir, configFile)
	if chosen := strings.TrimSpace(m.Getenv("REMNIC_PI_CONFIG")); chosen != "" {
		path = expandPath(m, chosen)
	}
	doc, found := checkSettings(path)
	checks = append(checks, found...)
	if doc == nil {
		return checks
	}
	if binary := doc.text(keyBinary); binary != "" {
		if _, err := exec.LookPath(expandPath(m, binary)); err != nil {
			checks = append(checks, failed("start", "Pi cannot start the daemon: "+err.Error(), installCommand))
		}
	}
	return append(checks, checkDaemon(ctx, m, doc))
}

func checkFiles(dir string) connector.Check {
	const name = "extension"
	if holdsForeignExtension(dir) {
		return failed(name, dir+" holds an extension that is not ours", installCommand)
	}
	if !isInstalled(dir) {
		return failed(name, "not installed in "+dir, installCommand)
	}
	for file, want := range sources() {
		if have, _ := os.ReadFile(filepath.Join(dir, file)); !bytes.Equal(have, want) {
			return failed(name, "the files in "+dir+" are changed, missing or from another version", installCommand)
		}
	}
	return passed(name, dir)
}

// checkSettings returns no document when the extension could not use the file.
func checkSettings(path string) (*document, []connector.Check) {
	const name = "settings"
	info, err := os.Stat(path)
	if err != nil {
		return nil, []connector.Check{failed(name, err.Error(), installCommand)}
	}
	var warnings []string
	doc, err := readDocument(path)
	if err == nil {
		warnings, err = doc.check()
	}
	if err != nil {
		return nil, []connector.Check{failed(name, err.Error(), "edit "+path)}
	}
	checks := []connector.Check{passed(name, path)}
	if runtime.GOOS != "windows" && info.Mode().Perm()&^private.FileMode != 0 {
		checks[0] = failed(name, path+" holds the token and is open to other users", fmt.Sprintf("chmod 600 %q", path))
	}
	for _, warning := range warnings {
		checks = append(checks, connector.Check{Name: name, Level: connector.Note, Detail: warning})
	}
	return doc, checks
}

func checkDaemon(ctx context.Context, m connector.Machine, doc *document) connector.Check {
	const name = "daemon"
	effective := func(key string) string {
		fallback, _ := settings[key].Default.(string)
		return cmp.Or(doc.text(key), strings.TrimSpace(m.Getenv(settings[key].Env)), fallback)
	}
	daemon := client.Client{URL: strings.TrimRight(effective(keyURL), "/"), Token: effective(keyToken)}
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	health, err := client.Call[api.HealthReply](ctx, daemon, http.MethodGet, "/health",
		api.Where{Namespace: doc.text(keyNamespace)})

	refusal, answered := errors.AsType[*api.Error](err)
	switch {
	case answered && refusal.Status == http.StatusUnauthorized:
		return failed(name, daemon.URL+" does not accept the token", installCommand+" --force")
	case answered:
		return failed(name, err.Error(), "edit "+doc.path)
	case err != nil && daemon.URL != m.DaemonURL:
		return failed(name, err.Error(),
			fmt.Sprintf("start that daemon, or use this one: %s --config %s=%s", installCommand, keyURL, m.DaemonURL))
	case ctx.Err() != nil:
		return failed(name, daemon.URL+" does not answer", "remnic daemon restart")
	case err != nil:
		return failed(name, err.Error(), "remnic daemon start")
	case !health.OK:
		return failed(name, daemon.URL+" answers, but has a fault", "remnic status")
	}
	return passed(name, fmt.Sprintf("%s (version %s) accepts the token", daemon.URL, health.Version))
}

func passed(name, detail string) connector.Check {
	return connector.Check{Name: name, Level: connector.OK, Detail: detail}
}

func failed(name, detail, fix string) connector.Check {
	return connector.Check{Name: name, Level: connector.Fail, Detail: detail, Fix: fix}
}
